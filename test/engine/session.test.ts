import { describe, expect, test } from 'vitest';
import { addStep, changeGrid } from '../../src/engine/changes';
import { importFiles } from '../../src/engine/import';
import { LocalSession } from '../../src/engine/session/local-session';
import { EMPTY_RECIPE } from '../../src/engine/recipe';
import { createStep } from '../../src/engine/steps/step';
import { parseStep } from '../../src/engine/steps/text';
import { actionsAfterMove } from '../../src/editor/tools/after-move';
import { openBytes } from '../nvdb/support';
import { offsetsIn } from '../support/reference';
import { blob, CUBE_OBJ, exportedAfresh, plyOf, projectOf, setOf, sized, useEngine, voxelSet } from './support';

const engine = useEngine();
const ROW = offsetsIn([0, 0, 0], [9, 0, 0]);
const inBox = (min, max) => [{ mode: 'add', region: { shape: 'box', min, max } }];
const withSteps = (recipe, id, ...steps) => steps.reduce((more, step) => addStep(more, id, step), recipe);
const editStep = (edit) => createStep('edit', { edit });

/** Everything crosses as a clone, as it would to a worker. */
async function open(rows = ROW) {
  const project = await projectOf(rows);
  const session = new LocalSession({ gpu: engine.gpu, memory: engine.memory, [Symbol.asyncDispose]: async () => {} });
  let state;
  session.events.on('state', (next) => (state = structuredClone(next)));
  session.addFiles(structuredClone(project.files));
  async function build(recipe, options = {}) {
    session.build(structuredClone(recipe), options);
    await session.settled();
    return state;
  }
  async function add(recipe, rows, name = 'other.ply') {
    const more = await importFiles(recipe, [{ name, bytes: plyOf(rows) }], { settings: { resolution: sized(1) } });
    session.addFiles(more.files);
    return more.recipe;
  }
  return { ...project, session, build, add, [Symbol.asyncDispose]: () => session[Symbol.asyncDispose]() };
}

const countsOf = ({ summary }) => summary.grids.map(({ result }) => result.voxels);

test('a session answers by ids, with data that can be cloned', async () => {
  await using project = await open();
  const { session, recipe, id, build } = project;
  expect(countsOf(await build(recipe))).toEqual([10]);
  const selection = inBox([2, 0, 0], [4, 0, 0]);
  const answers = [
    await session.probe(id, [3, 0, 0]),
    await session.histograms(id),
    await session.boundsOf(id, selection[0].region),
    await session.select(id, selection),
    await session.previewExport(recipe, {}),
    await session.probe('no such grid', [0, 0, 0]),
  ];
  expect(structuredClone(answers)).toMatchObject([
    { rank: 3, inside: { count: 1 } },
    { leaves: expect.any(Array) },
    { min: [1.5, -0.5, -0.5], max: [4.5, 0.5, 0.5] },
    3,
    { grids: [{ name: 'scan' }] },
    undefined,
  ]);
});

test('a failure names its grid and step, and other grids are still built', async () => {
  await using project = await open();
  const { recipe, id, build, add } = project;
  await build(recipe);
  const step = createStep('clip', { min: [5, 0, 0], max: [1, 0, 0] });
  const broken = withSteps(recipe, id, createStep('dilate'), step);
  expect(await build(broken)).toMatchObject({ failure: { grid: id, step: step.id }, summary: { recipe } });

  const state = await build(await add(broken, ROW.slice(0, 4)));
  expect(state.failure).toMatchObject({ grid: id, step: step.id, message: expect.stringMatching(/^scan: A box/) });
  expect(countsOf(state)).toEqual([10, 4]);
});

test('the size that fits is for the grid that is too fine, which the message tells from its namesake', async () => {
  await using project = await open();
  const both = await project.add(project.recipe, ROW, 'scan.copc.ply');
  const { id } = both.grids[1];
  const { failure } = await project.build(changeGrid(both, id, { resolution: sized(1e-12) }));
  expect(failure).toMatchObject({ grid: id, message: expect.stringMatching(/^scan \(scan\.copc\.ply\): .* fits\.$/) });
  const fitting = changeGrid(both, id, { resolution: { kind: 'size', voxelSize: failure.suggestedSize } });
  expect((await project.build(fitting)).failure).toBeNull();
});

test('a hidden grid keeps its figures, and is built for them on request', async () => {
  await using project = await open();
  const { recipe, id, build, session } = project;
  await build(recipe);
  const hidden = changeGrid(recipe, id, { visible: false });
  expect((await build(hidden)).summary.grids).toMatchObject([{ isShown: false, result: { voxels: 10 } }]);
  const coarser = changeGrid(hidden, id, { resolution: sized(100) });
  expect(countsOf(await build(coarser))).toEqual([]);
  expect(countsOf(await build(coarser, { measured: id }))).toEqual([1]);
  expect(session.shown).toEqual([]);
});

test('changes are shown against the grid with its edits and crops', async () => {
  await using project = await open();
  const { recipe, id, build, session } = project;
  const steps = [createStep('pad', { min: 0, max: 1 }), editStep({ kind: 'crop', min: [0, 0, 0], max: [4, 1, 1] })];
  expect(countsOf(await build(withSteps(recipe, id, ...steps), { compares: true }))).toEqual([20]);
  expect(await voxelSet(engine, session.shown[0].result.reference)).toEqual(setOf(ROW.slice(0, 5)));
});

test('moved voxels are tinted, and can be kept, deleted or filled, as can all the others', async () => {
  await using project = await open();
  const { recipe, id, build, session } = project;
  const move = { kind: 'move', selection: inBox([0, 0, 0], [2, 0, 0]), offset: [0, 3, 0] };
  const [moved, rest] = [offsetsIn([0, 3, 0], [2, 3, 0]), ROW.slice(3)];
  await build(recipe);
  await session.select(id, move.selection);
  await build(withSteps(recipe, id, editStep(move)));
  for (const isInverted of [false, true]) {
    const [chosen, others] = isInverted ? [rest, moved] : [moved, rest];
    await build(withSteps(recipe, id, editStep(move)));
    expect(await session.followMove(id, { offset: move.offset, isInverted })).toBe(chosen.length);
    const after = async (action) => {
      await build(withSteps(recipe, id, ...actionsAfterMove(move, action, isInverted).map(editStep)));
      return voxelSet(engine, session.shown[0].result.grid);
    };
    expect(await after({ kind: 'keep' })).toEqual(setOf(chosen));
    expect(await after({ kind: 'delete' })).toEqual(setOf(others));
    expect(await after({ kind: 'fill', color: [1, 2, 3] })).toEqual(setOf([...moved, ...rest]));
    expect(await session.colorAt(id, chosen[0])).toEqual([1, 2, 3]);
    expect(await session.colorAt(id, others[0])).not.toEqual([1, 2, 3]);
  }
});

test('an eraser stops at the section plane, at any voxel size', async () => {
  await using project = await open();
  const { recipe, id, build, session } = project;
  const frame = { voxelSize: [1, 1, 1], origin: [0, 0, 0] };
  const within = { point: [4.5, 0, 0], normal: [-1, 0, 0] };
  const erased = withSteps(
    recipe,
    id,
    editStep({ kind: 'erase', shape: 'cube', radius: 2.5, path: [[4, 0, 0]], frame, within }),
  );
  const left = ROW.filter(([x]) => x < 2 || x > 4);
  for (const scale of [1, 2]) {
    await build(changeGrid(erased, id, { resolution: sized(1 / scale) }));
    expect(await voxelSet(engine, session.shown[0].result.grid)).toEqual(setOf(left.map(([x]) => [x * scale, 0, 0])));
  }
});

test("an eraser leaves a level set's surface at the section plane", async () => {
  await using project = await open([[20, 20, 20]]);
  const { recipe, id, build, session } = project;
  const within = { point: [0, 20.5, 0], normal: [0, -1, 0] };
  const erase = editStep({ kind: 'erase', shape: 'sphere', radius: 4, path: [[26, 20, 20]], within });
  await build(changeGrid(recipe, id, { mode: 'spheres', radius: 6, steps: [erase] }));
  const distanceAt = async (y) => Object.values((await session.probe(id, [24, y, 20])).values)[0][0];
  expect(await distanceAt(20)).toBeCloseTo(0.5, 1);
  expect(await distanceAt(21)).toBeCloseTo(-0.5, 1);
});

test('spheres that are far too large are refused without a trial, and large ones can be cancelled', async () => {
  await using project = await open(blob(3000));
  const { recipe, id, build, session } = project;
  await build(recipe);
  const { gpu } = engine;
  const [forEach, visited] = [gpu.forEach, []];
  using restore = { [Symbol.dispose]: () => delete gpu.forEach };
  gpu.forEach = (shader, entry, work, resources, constants) => {
    if (entry === 'visitSpheres' && visited.push(resources.spheres.pointCount)) session.cancel();
    forEach.call(gpu, shader, entry, work, resources, constants);
  };
  const { failure } = await build(changeGrid(recipe, id, { mode: 'spheres', radius: 5000 }));
  expect(failure.message).toMatch(/radius of 5,000 voxels is too large.* should fit\.$/);
  expect(visited).toEqual([]);

  expect((await build(changeGrid(recipe, id, { mode: 'spheres', radius: 60 }))).failure).toBeNull();
  expect(visited).toHaveLength(1);
  expect(visited[0]).toBeLessThan(30);
});

describe('the nodes of a grid with tiles are counted as the default file has them', () => {
  const cube = (settings) =>
    importFiles(EMPTY_RECIPE, [{ name: 'cube.obj', bytes: Buffer.from(CUBE_OBJ) }], { settings });

  test.each([
    ['a solid, whose index grid has leaves for them', { mode: 'solid', resolution: sized(0.034) }, [], true],
    [
      'a fog',
      { mode: 'sdf', resolution: sized(0.25) },
      // A lower node's worth of the inside, and a slice of the band.
      [createStep('fog'), parseStep('clip:16,16,16,35,31,31,index'), createStep('refine', { factor: 8 })],
      false,
    ],
  ])('%s', async (_, settings, steps, isIndexed) => {
    await using project = await open();
    const { recipe: start, files } = await cube(settings);
    const recipe = withSteps(start, start.grids[0].id, ...steps);
    project.session.addFiles(files);
    const { summary } = await project.build(recipe);
    expect(summary.grids[0].result.tiles).toBeGreaterThan(0);
    const [grid] = (await openBytes(await exportedAfresh(engine, recipe, files))).grids;
    // The tree's header follows the grid's, and has the counts of nodes and of tiles after four offsets.
    const [leaves, lowers, uppers, ...tiles] = new Uint32Array(Uint8Array.from(await grid.read(672 + 32, 24)).buffer);
    expect(await project.session.defaultFile(recipe.grids[0].id)).toMatchObject({
      isIndexed,
      result: { leaves, lowers, uppers, ...(!isIndexed && { tiles: tiles[0] + tiles[1] + tiles[2] }) },
    });
  });
});
