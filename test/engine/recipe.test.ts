import { strToU8, unzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/base/errors';
import { changeGrid, removeGrid, removeSource, renameSource } from '../../src/engine/changes';
import { checkReplacement, readProject, writeProject } from '../../src/engine/file/project-file';
import { recipeFromJson, recipeToJson } from '../../src/engine/file/schema';
import { endGesture, record, redo, startHistory, undo } from '../../src/engine/history';
import { importFiles } from '../../src/engine/import';
import { EMPTY_RECIPE, sampleRecipe } from '../../src/engine/recipe';
import { parseStep } from '../../src/engine/steps/text';
import { collect } from '../nvdb/support';
import { seeded } from '../support/random';
import { blob, CUBE_OBJ, plyOf, projectOf } from './support';

/** Files that people have saved must keep opening, so this text never changes. */
const VERSION_1 = `{"format":"voxleaf","version":1,
"sources":[{"kind":"file","id":"a","name":"Street","fileName":"street.laz","size":1234},
{"kind":"sample","id":"b","name":"Sample island","seed":1}],
"grids":[{"id":"g","name":"street","visible":true,"inputs":[{"source":"a"}],
"resolution":{"kind":"size","voxelSize":[0.5,0.5,1]},"origin":[1,2,3],"mode":"auto","band":3,"radius":null,
"steps":[{"id":"1","op":"pad","enabled":false,"params":{"min":-1,"max":[1,2,3]}},
{"id":"2","op":"dropClasses","enabled":true,"params":{"classes":[7,18]}},
{"id":"3","op":"difference","enabled":true,"params":{"other":"h"}},
{"id":"4","op":"edit","enabled":true,"params":{"edit":{"kind":"erase","shape":"sphere","radius":2,"path":[[0,0,0],[1,0,0]]}}}]},
{"id":"h","name":"mask","visible":false,"inputs":[{"source":"b","grid":0}],
"resolution":{"kind":"density","pointsPerVoxel":8,"tolerance":1,"iterations":20},"origin":null,"mode":"spheres","band":2,"radius":0.5,
"steps":[]}],"up":"z",
"export":{"format":"nvdb","type":"points","preset":"none","encoding":"voxel16","magic":"current","checksum":"full","codec":"zip","up":"keep","points":"surviving"}}`;

const opened = (bytes) => readProject({ name: 'work.voxleaf', bytes: Buffer.from(bytes) });

describe('steps as text', () => {
  test.each([
    ['pad:-1,2', 'pad', { min: -1, max: 2 }],
    [' pad: -1, -2, 0, +1, 2, 0', 'pad', { min: [-1, -2, 0], max: [1, 2, 0] }],
    ['pad -1 2', 'pad', { min: -1, max: 2 }],
    ['dual:exclude-border', 'dual', { interior: false, excludeBorder: true }],
    ['dual:interior', 'dual', { interior: true, excludeBorder: false }],
    ['erode:18,2', 'shrink', { neighbours: 18, steps: 2 }],
    ['coarsen', 'coarsen', { factor: 2 }],
    ['difference:C:\\a,b.nvdb', 'difference', { other: 'C:\\a,b.nvdb' }],
  ])('%s', (text, op, params) => {
    expect(parseStep(text)).toEqual({ id: expect.any(String), enabled: true, op, params });
  });

  test.each([
    ['pad:1,2', 'pad: min must be a whole number from -256 to 0'],
    ['erode:1,2', 'erode: min must be'],
    ['pad:,1', 'not ""'],
    ['pad:-1', 'pad is written pad:MIN,MAX.'],
    ['pad:-1,1,1', 'pad is written'],
    ['dilate:7', 'must be one of 6, 18, 26, not 7'],
    ['dual:inner', 'dual is written dual[:interior|exclude-border].'],
    ['refine:1.5', 'must be a whole number'],
    ['pad:0,0,0,1,1,x', 'pad: max must be a whole number from 0 to 256, or one for each axis, not [1,1,"x"].'],
    ['translate:1,2,x', 'must be three numbers, not [1,2,"x"].'],
    ['edit:3', 'edit: edit must be an object, not 3.'],
    ['edit:{"kind":"crop"}', 'edit.min: '],
    ['edit:{', 'edit takes JSON'],
    ['constructor', 'There is no step "constructor"'],
  ])('%s is refused', (text, message) => {
    expect(() => parseStep(text)).toThrow(message);
  });
});

describe('history', () => {
  const start = sampleRecipe();
  const named = (name) => changeGrid(start, start.grids[0].id, { name });
  const names = ({ past, present, future }) => [...past, present, ...future].map(({ recipe }) => recipe.grids[0].name);

  test('one gesture is one entry', () => {
    const dragged = ['a', 'b', 'c'].reduce(
      (history, name) => record(history, named(name), 'Drag', 'x'),
      startHistory(start),
    );
    expect(names(dragged)).toEqual(['island', 'c']);
    expect(names(record(endGesture(dragged), named('d'), 'Drag', 'x'))).toEqual(['island', 'c', 'd']);
    expect(names(record(redo(undo(dragged)), named('d'), 'Drag', 'x'))).toEqual(['island', 'c', 'd']);
  });

  test('a change after an undo drops what could be redone, and the ends hold', () => {
    const history = record(undo(record(startHistory(start), named('a'), 'A')), named('b'), 'B');
    expect(names(redo(history))).toEqual(['island', 'b']);
    expect(undo(undo(history)).present.recipe).toBe(start);
  });

  test('removing a source removes the grid that it leaves empty', () => {
    expect(removeSource(start, start.sources[0].id)).toEqual(EMPTY_RECIPE);
  });
});

describe('the project file', () => {
  test('format 1 opens with all that it says, and is saved as format 2', () => {
    const saved = recipeToJson(recipeFromJson(VERSION_1));
    expect(JSON.parse(saved)).toMatchObject({ ...JSON.parse(VERSION_1), version: 2 });
    expect(recipeFromJson(saved)).toEqual(recipeFromJson(VERSION_1));
  });

  test('holds the sources that fit, and names the others', async () => {
    const small = await projectOf(blob(10));
    const large = new File([plyOf(blob(1000))], 'größer.ply');
    const both = await importFiles(renameSource(small.recipe, small.recipe.sources[0].id, 'Renamed'), [large]);
    const { stream, referenced } = await writeProject(both.recipe, new Map([...small.files, ...both.files]), {
      embedLimit: 5000,
    });
    const bytes = await collect(stream);
    expect(Object.keys(unzipSync(bytes))).toEqual(['project.json', 'sources/0']);
    const { recipe, files, missing } = await opened(bytes);
    expect(recipe).toEqual(both.recipe);
    expect([missing, referenced]).toEqual([[recipe.sources[1]], [recipe.sources[1]]]);
    expect([...files.values()].map((file) => [file.name, Buffer.from(file.bytes)])).toEqual([
      ['scan.ply', plyOf(blob(10))],
    ]);
    await checkReplacement(missing[0], large);
    await expect(checkReplacement(missing[0], new File(['ply'], 'größer.ply'))).rejects.toThrow('has 3 bytes');
  });

  test('opens as bare JSON with a byte-order mark', async () => {
    expect((await opened(`\ufeff${VERSION_1}`)).recipe).toEqual(recipeFromJson(VERSION_1));
  });

  test.each([
    ['"version":1', '"version":3,"new":true', 'work.voxleaf: was saved by a newer Voxleaf, in format 3'],
    ['"min":-1', '"min":4', 'work.voxleaf: is damaged at grids[0].steps[0]: pad: min must be'],
    ['"radius":2', '"radius":"2"', 'is damaged at grids[0].steps[3]'],
    ['[0.5,0.5,1]', '[0.5,0,1]', 'is damaged at grids[0].resolution.voxelSize[1]: Too small'],
    ['"id":"h"', '"id":"g"', 'Two have the same id'],
    ['"surviving"}}', '', 'work.voxleaf: is not a Voxleaf project, or is cut short'],
  ])('with %s as %s is refused', async (from, to, message) => {
    await expect(opened(VERSION_1.replace(from, to))).rejects.toThrow(message);
  });

  test('any damage gives the same project or a message', async () => {
    const { recipe, files } = await projectOf(blob(40));
    const whole = await collect((await writeProject(recipe, files)).stream);
    const random = seeded(3);
    let refused = 0;
    for (let round = 0; round < 300; round++) {
      const bytes = Uint8Array.from(whole.subarray(0, round % 4 ? undefined : random.int(0, whole.length)));
      bytes[random.int(0, bytes.length)] = random.int(0, 255);
      const outcome = await opened(bytes).catch((error) => error);
      if (outcome instanceof InputError) {
        expect(outcome.message).toMatch(/^work\.voxleaf: .+$/);
        refused++;
      } else {
        expect(outcome.recipe).toEqual(recipe);
        for (const file of outcome.files.values()) expect(plyOf(blob(40)).equals(file.bytes)).toBe(true);
      }
    }
    expect(refused).toBeGreaterThan(200);
  });

  test('a source that cannot be read to its end fails the file', async () => {
    const { recipe } = await projectOf(blob(10));
    const gone = Object.assign(new File([plyOf(blob(10))], 'scan.ply'), { slice: () => ({}) });
    const { stream } = await writeProject(recipe, new Map([[recipe.sources[0].id, gone]]));
    await expect(collect(stream)).rejects.toThrow('cannot be read');
  });

  test('one that another program has zipped again opens', async () => {
    const { recipe } = await opened(zipSync({ 'project.json': strToU8(VERSION_1) }));
    expect(recipe).toEqual(recipeFromJson(VERSION_1));
  });
});

test("a mesh's materials stay for as long as it does", async () => {
  const inputs = [
    { name: 'cube.obj', bytes: Buffer.from(CUBE_OBJ) },
    { name: 'cube.mtl', bytes: Buffer.from('newmtl red') },
    { name: 'scan.ply', bytes: plyOf(blob(10)) },
  ];
  const { recipe } = await importFiles(EMPTY_RECIPE, inputs, { separate: true });
  const without = (index) => removeGrid(recipe, recipe.grids[index].id).sources.map(({ name }) => name);
  expect([without(0), without(1)]).toEqual([['scan.ply'], ['cube.obj', 'cube.mtl']]);
});

test('each of many meshes keeps only the materials that it names', async () => {
  const inputs = Array.from({ length: 40 }, (_, index) => [
    { name: `${index}.obj`, bytes: Buffer.from(`mtllib materials/${index}.mtl\n${CUBE_OBJ}`) },
    { name: `${index}.mtl`, bytes: Buffer.from('newmtl red') },
  ]).flat();
  const { sources, grids } = (await importFiles(EMPTY_RECIPE, inputs, { separate: true })).recipe;
  expect(grids).toHaveLength(40);
  expect(sources.map(({ companions }) => companions)).toEqual(
    sources.map((_, at) => (at % 2 === 0 ? [sources[at + 1].id] : undefined)),
  );
});
