// Every builder and step, once as a command and once through the library: the same bytes, and the right voxels.
import { readFileSync } from 'node:fs';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import '../../src/base/disposable';
import { definitionOf, STEP_NAMES } from '../../src/engine/steps/step';
import { parseStep } from '../../src/engine/steps/text';
import { inspect, merge, openNvdb, split, validate } from '../../src/index';
import { actsOnPoints } from '../../src/ops/definition';
import { blob, CUBE_OBJ, plyOf, useEngine } from '../engine/support';
import { collect } from '../nvdb/support';
import { offsetsIn } from '../support/reference';
import { commandLine, put, useFolder } from './support';

const engine = useEngine();
const { voxleaf, gridsOf } = commandLine(engine);
const UNIT = { voxelSize: 1 };
let owned;
const keep = async (made) => owned.use(await made);
useFolder();

beforeEach(() => {
  // A block of 6 x 6 x 6 points, a second point in its corner, and a stray one of class 7.
  const block = offsetsIn([0, 0, 0], [5, 5, 5]).map((point) => [...point, 9, 9, 9, 2]);
  put({
    'block.ply': plyOf([...block, block[0], [20, 20, 20, 9, 9, 9, 7]]),
    'other.xyz': '0 0 0\n30 0 0\n',
    'point.xyz': '2.25 3.25 -4.25\n',
    'cube.obj': CUBE_OBJ,
  });
  owned = new DisposableStack();
});
afterEach(() => owned.dispose());

const cloudOf = (path) => keep(engine.loadPoints(path));
const cellsOf = async (path) => keep(engine.voxelize(await cloudOf(path), UNIT));
const meshAs = async (options) => engine.voxelizeMesh(await keep(engine.loadMesh('cube.obj')), { ...UNIT, ...options });

/** Gives the report of the command's file, which must be the one that the library writes of `grids`. */
async function expectSameFile(words, grids, options) {
  await voxleaf(`build ${words} -o out.nvdb`);
  expect(readFileSync('out.nvdb').equals(await collect(engine.writeNvdb(grids, options)))).toBe(true);
  await voxleaf('validate out.nvdb');
  return gridsOf('out.nvdb');
}

const withClasses = async (classes) =>
  engine.voxelize(await keep(engine.filterClasses(await cloudOf('block.ply'), classes)), UNIT);
const DAB = { kind: 'erase', shape: 'cube', radius: 1.5, path: [[2, 2, 2]] };

const STEPS = [
  ['pad:-1,0', 343 + 8, (grid) => engine.pad(grid, { min: -1, max: 0 })],
  ['erode:0,1', 125, (grid) => engine.erode(grid, { min: 0, max: 1 })],
  ['dual', 343 + 8, (grid) => engine.dual(grid)],
  ['dilate:6', 432 + 7, (grid) => engine.dilate(grid, { neighbours: 6 })],
  ['erode:18', 64, (grid) => engine.erode(grid, { neighbours: 18 })],
  ['open', 216, (grid) => engine.open(grid, { neighbours: 26 })],
  ['close', 217, (grid) => engine.close(grid, { neighbours: 26 })],
  ['hollow', 152 + 1, (grid) => engine.hollow(grid)],
  ['coarsen:2,3,1', 36 + 1, (grid) => engine.coarsen(grid, { factor: [2, 3, 1] })],
  ['refine', 217 * 8, (grid) => engine.refine(grid, { factor: 2 })],
  [`resample:${1 / 3}`, 217 * 27, (grid) => engine.resample(grid, { voxelSize: 1 / 3 })],
  ['keep-classes:7', 1, () => withClasses({ keep: [7] })],
  ['drop-classes:7,18', 216, () => withClasses({ drop: [7, 18] })],
  [
    'least-points:2',
    1,
    async (grid) =>
      engine.keepLeastPoints(await keep(engine.addChannels(grid, await cloudOf('block.ply'), { names: ['count'] })), {
        minPoints: 2,
      }),
  ],
  ['remove-islands:2', 216, (grid) => engine.removeIslands(grid, { minVoxels: 2 })],
  ['clip:0,0,0,1,1,1,index', 8, (grid) => engine.clip(grid, { min: [0, 0, 0], max: [1, 1, 1], space: 'index' })],
  ['union:other.xyz', 218, async (grid) => engine.union([grid, await cellsOf('other.xyz')])],
  ['prune:other.xyz', 1, (grid) => engine.prune(grid, { keep: Array.from({ length: 217 }, (_, rank) => rank === 0) })],
  ['intersection:other.xyz', 1, async (grid) => engine.intersection(grid, await cellsOf('other.xyz'))],
  ['difference:other.xyz', 216, async (grid) => engine.difference(grid, await cellsOf('other.xyz'))],
  [`edit:${JSON.stringify(DAB)}`, 217 - 27, (grid) => engine.edit(grid, [DAB])],
];

/** These have the method that every step has, which takes the step's own values. */
const CHAINS = [
  ['keep-points:z>2', 'drop-points:x>3', 'use-hidden', 'translate:1,2,3', 'rotate:z,30', 'scale:2'],
  ['level-set', 'sphere:3', 'box:2,2,9', 'cylinder:2,9', 'torus:4,1.5', 'offset:1', 'smooth', 'fog'],
];

describe('steps', () => {
  test('are all here', () => {
    expect(new Set([...STEPS.map(([text]) => text), ...CHAINS.flat()].map((text) => parseStep(text).op))).toEqual(
      new Set(STEP_NAMES),
    );
  });

  test.each(STEPS)('%s leaves %d voxels', async (text, voxels, apply) => {
    const grid = await keep(apply(await cellsOf('block.ply')));
    expect(await expectSameFile(`block.ply --voxel-size 1 --op ${text}`, grid)).toMatchObject([{ voxels }]);
  });

  test.each(CHAINS)('%s and the steps after it give the same file through the library', async (...texts) => {
    let subject = await cloudOf('block.ply');
    for (const { op, params } of texts.map(parseStep)) {
      if (!subject.topology && !actsOnPoints(definitionOf(op))) subject = await keep(engine.voxelize(subject, UNIT));
      subject = await keep(engine[op](subject, params));
    }
    const words = `block.ply --voxel-size 1 --type mask --op ${texts.join(' --op ')}`;
    const [{ voxels }] = await expectSameFile(words, subject, { type: 'mask' });
    expect(voxels).toBeGreaterThan(0);
  });

  test('use the file that they name as the inputs are used', async () => {
    await voxleaf('build cube.obj --voxel-size 1 --as solid --op difference:cube.obj -o out.nvdb');
    expect((await gridsOf('out.nvdb'))[0].voxels).toBe(0);
  });
});

describe('builders', () => {
  const spheres = async () => engine.levelSet(await cloudOf('point.xyz'), { ...UNIT, radius: 3, band: 2 });
  const inBand = offsetsIn([-4, -3, -10], [8, 9, 2]).filter(
    ([x, y, z]) => Math.abs(Math.hypot(x - 2.25, y - 3.25, z + 4.25) - 3) < 2,
  );

  test.each([
    ['block.ply', 'mask', { type: 'Mask', voxels: 217 }, () => engine.voxelizeStream('block.ply', UNIT)],
    [
      'point.xyz --as nearest',
      'index',
      { voxels: 8 },
      async () => engine.voxelize(await cloudOf('point.xyz'), { ...UNIT, nearest: true }),
    ],
    ['cube.obj', 'index', { voxels: 1000 - 512 }, () => meshAs({})],
    ['cube.obj --as points', 'index', { voxels: 8 }, async () => (await cellsOf('cube.obj')).share()],
    ['cube.obj --as solid', 'index', { voxels: 729 }, () => meshAs({ mode: 'solid' })],
    ['cube.obj --band 2', 'udf', { type: 'float' }, () => meshAs({ mode: 'udf', band: 2 })],
    ['cube.obj', 'sdf', { type: 'float', class: 'SDF' }, () => meshAs({ mode: 'sdf' })],
    ['point.xyz --radius 3 --band 2', 'sdf', { class: 'SDF', voxels: inBand.length }, spheres],
  ])('%s --type %s', async (words, type, report, build) => {
    const item = { grid: await keep(build()), up: words.includes('.obj') ? 'y' : 'z' };
    const grids = await expectSameFile(`${words} --voxel-size 1 --type ${type}`, item, { type });
    expect(grids).toMatchObject([report]);
  });

  test('voxel coordinates are indices, whatever the voxel size', async () => {
    const grid = await keep(engine.fromVoxels(Int32Array.of(0, 0, 0, 30, 0, 0), { voxelSize: 10 }));
    expect(await expectSameFile('other.xyz --as coordinates --voxel-size 10', grid)).toMatchObject([
      { voxels: 2, indexBounds: { max: [30, 0, 0] }, voxelSize: [10, 10, 10] },
    ]);
  });

  test('a density search tells what it reached, and why it did not', async () => {
    put({ 'scan.ply': plyOf(blob()) });
    const cloud = await cloudOf('scan.ply');
    const { grid, density, voxelSize } = await keep(engine.searchDensity(cloud, { pointsPerVoxel: 20, tolerance: 2 }));
    const counted = await keep(engine.addChannels(grid, cloud, { names: ['count'] }));
    expect(Math.max(...(await engine.readChannel(counted, 'count')))).toBe(density);
    expect(Math.abs(density - 20)).toBeLessThanOrEqual(2);
    const words = 'scan.ply --points-per-voxel 20 --tolerance 2';
    await expectSameFile(words, grid);
    const said = async (flags) => Object.values(await voxleaf(`build ${flags} -o out.nvdb`)).join();
    expect(await said(words)).toContain(`voxel size ${voxelSize}, at most ${density} points a voxel`);
    expect(await said(`${words} --iterations 1`)).toContain('A density of 20 was not reached');
    expect(await said('block.ply --points-per-voxel 1 --tolerance 0')).toContain('2 duplicate points');
  });

  test.each([[Buffer.from('1 2 3\n')], [[1, 2, 3]], [undefined]])(
    'take no bare bytes or plain array for points (%#)',
    async (input) => {
      await expect(engine.loadPoints(input)).rejects.toThrow('Points must be a path, a File, { name, bytes }');
    },
  );

  test.each([[0], [-1], [NaN], [[1, 0, 1]], [[1, 1]], ['1']])(
    'refuse a voxel size of %s by name',
    async (voxelSize) => {
      const cloud = await cloudOf('point.xyz');
      await expect(engine.voxelize(cloud, { voxelSize })).rejects.toThrow('The voxel size must be a positive number');
      await expect(meshAs({ voxelSize })).rejects.toThrow('The voxel size must be a positive number');
    },
  );
});

describe('files of grids', () => {
  test('a batch has steps on some members, and splits and merges', async () => {
    const grids = [
      { name: 'block', grid: await cellsOf('block.ply') },
      { name: 'other', grid: await keep(engine.dual(await cellsOf('other.xyz'))) },
    ];
    await expectSameFile('block.ply other.xyz --batch --voxel-size 1 --op 1@dual', grids);
    const parts = [];
    for (const { fileName: name, stream } of split(await openNvdb('out.nvdb'))) {
      parts.push(await openNvdb({ name, bytes: await collect(stream()) }));
    }
    expect(parts.map((part) => inspect(part).grids)).toMatchObject([[{ voxels: 217 }], [{ voxels: 16 }]]);
    expect(await validate(parts[1])).toMatchObject([{ ok: true }]);
    expect(readFileSync('out.nvdb').equals(await collect(merge(parts)))).toBe(true);
  });

  test.each(['nvdb', 'vdb'])('a .%s is an input, with its values', async (format) => {
    await voxleaf(`build cube.obj --voxel-size 1 --type sdf -o field.${format}`);
    const [{ grid, name }] = await keep(engine.loadGrids(`field.${format}`));
    const built = await keep(meshAs({ mode: 'sdf' }));
    expect(await engine.readChannel(grid, 'value')).toEqual(await engine.readChannel(built, 'value'));
    await expectSameFile(`field.${format} --type sdf`, { name, grid, up: 'y' }, { type: 'sdf' });
    expect((await voxleaf(`build field.${format} --type index -o out.nvdb`)).stderr).toContain('leaves out its values');
    expect((await voxleaf(`build field.${format} -o out.nvdb`)).stderr).toBe('');
  });

  test.each(['renderer', 'fvdb', 'channels'])('the %s preset tells its shift of origin', async (preset) => {
    put({ 'far.ply': plyOf(blob(50, [500_000, 5_400_000, 0])) });
    const cloud = await cloudOf('far.ply');
    const grid = await keep(engine.addChannels(await cellsOf('far.ply'), cloud));
    const { originShift } = await keep(engine.prepareFile({ grid, cloud }, { preset }));
    const [{ worldBounds }] = await expectSameFile(
      `far.ply --voxel-size 1 --preset ${preset}`,
      { grid, cloud },
      { preset },
    );
    expect(worldBounds.min.map((value, axis) => value + originShift[axis])).toEqual(grid.worldBounds.min);
    expect(Math.max(...worldBounds.max)).toBeLessThan(1e4);
    const { stdout } = await voxleaf(`build far.ply --voxel-size 1 --preset ${preset} -o out.nvdb`);
    expect(stdout).toContain(`Add ${originShift.join(', ')} to get the source's coordinates`);
  });
});
