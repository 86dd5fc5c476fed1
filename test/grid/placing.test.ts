import { expect, test } from 'vitest';
import { createLattice } from '../../src/model/lattice';
import { useEngine } from '../engine/support';
import { gridOfRows, rowsOf } from '../support/channels';
import { gridOf, voxelsOf } from '../support/gpu';
import { offsetsIn } from '../support/reference';

const engine = useEngine();
const FOG = { own: { semantic: 'fog', background: 0 } };
const BLOCK = offsetsIn([0, 0, 0], [11, 11, 11]);
const ramp = ([x, y, z]) => x + 2 * y - 3 * z;

test.each([0.4, 0.5, 2, 3])('resampling a ramp to %d keeps each value at its place', async (voxelSize) => {
  using grid = await gridOfRows(
    engine.gpu,
    BLOCK.map((voxel) => ({ voxel, value: ramp(voxel) })),
    { own: { semantic: 'plain', background: 0 } },
  );
  using result = await engine.resample(grid, { voxelSize });
  const placed = (await rowsOf(engine.gpu, result)).map(({ voxel, value }) => [
    voxel.map((index) => index * voxelSize),
    value,
  ]);
  const inner = placed.filter(([at]) => at.every((place) => place >= 1 && place <= 10));
  expect(inner.length).toBeGreaterThan(20);
  expect(Math.max(...inner.map(([at, value]) => Math.abs(value - ramp(at))))).toBeLessThan(1e-4);
});

test.each([0.7, 2, 2.6, 30])('a fog resampled to %d keeps its mass', async (voxelSize) => {
  using grid = await gridOfRows(
    engine.gpu,
    BLOCK.map((voxel) => ({ voxel, value: 0.5 })),
    FOG,
  );
  using result = await engine.resample(grid, { voxelSize });
  const values = await engine.readChannel(result, 'value');
  expect((values.reduce((a, b) => a + b) * voxelSize ** 3) / (0.5 * BLOCK.length)).toBeCloseTo(1, 3);
  expect(Math.max(...values)).toBeLessThanOrEqual(0.5);
});

test('translate, rotate and scale place a grid, and scale its distances', async () => {
  using grid = await gridOfRows(engine.gpu, [{ voxel: [2, 0, 0], value: -1 }], {
    own: { semantic: 'distance', background: 3 },
  });
  using turned = await engine.rotate(grid, { axis: 'z', degrees: 90 });
  using moved = await engine.translate(turned, { by: [1, 0, 0] });
  using large = await engine.scale(moved, { factor: 2 });
  expect(large.worldBounds).toEqual({ min: [1, 3, -1], max: [3, 5, 1] });
  expect([await rowsOf(engine.gpu, large), large.own.background]).toEqual([[{ voxel: [2, 0, 0], value: -2 }], [6]]);
});

test('grids on other lattices combine on the first one', async () => {
  const { gpu } = engine;
  using first = await gridOf(gpu, [[9, 9, 9]]);
  using bar = await gridOf(gpu, [
    [1, 0, 0],
    [2, 0, 0],
  ]);
  using turned = await engine.rotate(bar, { axis: 'z', degrees: 90 });
  using coarse = await gridOf(gpu, [[4.5, 4.5, 4.5]], createLattice(2, [0.5, 0.5, 0.5]));
  using all = await engine.union([first, turned, coarse]);
  expect(await voxelsOf(gpu, all)).toEqual([[0, 1, 0], [0, 2, 0], ...offsetsIn([4, 4, 4], [5, 5, 5]), [9, 9, 9]]);
  using rest = await engine.difference(all, coarse);
  expect(rest.voxelCount).toBe(3);
});

test('a crop and a brush act where a turned grid is in the world', async () => {
  const { gpu } = engine;
  using grid = await gridOf(gpu, BLOCK);
  using turned = await engine.rotate(grid, { axis: 'z', degrees: 30 });
  const worldOf = ([x, y, z]) => [x * Math.cos(Math.PI / 6) - y / 2, x / 2 + y * Math.cos(Math.PI / 6), z];
  const [min, max] = [
    [0.1, 2.1, 1.5],
    [5.2, 9.2, 7.5],
  ];
  using cropped = await engine.clip(turned, { min, max });
  const wanted = (await voxelsOf(gpu, grid)).filter((voxel) =>
    worldOf(voxel).every((at, axis) => at >= min[axis] && at <= max[axis]),
  );
  expect([await voxelsOf(gpu, cropped), cropped.placement]).toEqual([wanted, turned.placement]);
  using erased = await engine.edit(turned, [{ kind: 'erase', shape: 'cube', radius: 0.5, path: [worldOf([9, 2, 3])] }]);
  expect([erased.voxelCount, (await engine.probe(erased, [9, 2, 3])).active]).toEqual([BLOCK.length - 1, false]);
});

test('dual:interior is the corners that have all eight voxels', async () => {
  using cube = await gridOf(engine.gpu, offsetsIn([0, 0, 0], [1, 1, 1]));
  using corner = await engine.dual(cube, { interior: true });
  expect(corner.worldBounds).toEqual({ min: [0, 0, 0], max: [1, 1, 1] });
});

test('Add gives a fog full voxels, and leaves its background', async () => {
  using grid = await gridOfRows(engine.gpu, [{ voxel: [0, 0, 0], value: 0.5 }], FOG);
  using added = await engine.edit(grid, [
    { kind: 'add', shape: 'cube', radius: 0.5, path: [[3, 0, 0]], color: [9, 9, 9] },
  ]);
  expect([[...(await engine.readChannel(added, 'value'))], added.own.background]).toEqual([[0.5, 1], [0]]);
});
