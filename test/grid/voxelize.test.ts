import { expect, test } from 'vitest';
import { createLattice } from '../../src/model/lattice';
import { pointsFromArray } from '../../src/model/point-array';
import { loadPoints } from '../../src/ops/points/load';
import { voxelize } from '../../src/ops/points/voxelize';
import { cloudOf, gridOf, useGpu, voxelsOf } from '../support/gpu';
import { seeded } from '../support/random';
import { add, assigned, inFileOrder } from '../support/reference';

const context = useGpu();

function scaledIntegers(stored, scale, offset) {
  const extreme = (pick) => [0, 1, 2].map((axis) => pick(...stored.map((point) => point[axis])));
  const coordinates = { format: 'i32', xyz: Int32Array.from(stored.flat()), scale, offset };
  const storedBounds = { min: extreme(Math.min), max: extreme(Math.max) };
  return {
    info: { name: 'integers' },
    async *batches() {
      yield { coordinates, records: stored.length, skipped: 0, storedBounds };
    },
  };
}

async function expectAssigned(source, points, voxelSize, origin, options) {
  using cloud = await loadPoints(context.gpu, source, options);
  using grid = await voxelize(context.gpu, cloud, createLattice(voxelSize, origin));
  const voxels = (await voxelsOf(context.gpu, grid)).map((voxel) => add(voxel, grid.lattice.shift));
  const expected = new Set(points.map((point) => assigned(point, voxelSize, origin).join()));
  expect(voxels.filter((voxel) => !expected.has(voxel.join()))).toEqual([]);
  expect(voxels.length).toBe(expected.size);
}

const placements = [
  { voxelSize: [0.1, 0.37, 3], origin: [0.25, -1.5, 3], around: [0, 0, 0], span: 200 },
  { voxelSize: [0.02, 0.02, 0.02], origin: undefined, around: [515368, 4918340, -2322], span: 150 },
  { voxelSize: [0.001, 0.001, 0.001], origin: undefined, around: [-694038, 9816492, 5], span: 100 },
  { voxelSize: [1e-7, 2e-7, 1e5], origin: [1, 1, 1], around: [1, 1, 1], span: 100 },
];

test.each(placements)(
  'points at and beside voxel faces go where float64 puts them: $voxelSize',
  async ({ voxelSize, origin, around, span }) => {
    const random = seeded(span);
    const onFace = (axis) => {
      const index = Math.round((around[axis] - (origin?.[axis] ?? 0)) / voxelSize[axis]) + random.int(-span, span);
      return (
        ((index + 0.5) * voxelSize[axis] + (origin?.[axis] ?? 0)) * (1 + random.int(-2, 2) * 2 ** -random.int(22, 53))
      );
    };
    const points = Array.from({ length: 5001 }, () => [0, 1, 2].map(onFace));
    await expectAssigned(pointsFromArray(Float64Array.from(points.flat())), points, voxelSize, origin, {
      chunkRecords: 1999,
    });
    const singles = points.map((point) => point.map(Math.fround));
    await expectAssigned(pointsFromArray(Float32Array.from(points.flat())), singles, voxelSize, origin);

    const scale = [voxelSize[0] / 10, -voxelSize[1] / 4, voxelSize[2] / 2];
    const stored = points.map(() => [0, 1, 2].map(() => random.int(-span * 3, span * 3)));
    const scaled = stored.map((point) => point.map((value, axis) => value * scale[axis] + around[axis]));
    await expectAssigned(scaledIntegers(stored, scale, around), scaled, voxelSize, origin);
  },
);

test('every int32 index works, in file order', async () => {
  const random = seeded(1);
  const ends = [-(2 ** 31), 2 ** 31 - 1, -1, 0];
  const voxels = Array.from({ length: 100 }, () =>
    [0, 1, 2].map(() => ends[random.int(0, 5)] ?? random.int(ends[0], ends[1])),
  );
  using grid = await gridOf(context.gpu, voxels);
  expect(await voxelsOf(context.gpu, grid)).toEqual(inFileOrder(voxels));
});

test('non-finite points are skipped and counted', async () => {
  using cloud = await cloudOf(context.gpu, [
    [NaN, 0, 0],
    [1, 2, 3],
    [0, Infinity, 0],
  ]);
  using grid = await voxelize(context.gpu, cloud, createLattice(1));
  expect([cloud.pointCount, cloud.skipped]).toEqual([1, 2]);
  expect(await voxelsOf(context.gpu, grid)).toEqual([[1, 2, 3]]);
});

test('far indices are shifted by whole root tiles unless the origin is given', async () => {
  const { gpu } = context;
  using shifted = await gridOf(gpu, [[5e9, 7, 2 ** 20]], createLattice(1));
  expect(shifted.lattice.origin).toEqual([Math.round(5e9 / 4096) * 4096, 0, 0]);
  expect(await voxelsOf(gpu, shifted)).toEqual([[5e9 - shifted.lattice.origin[0], 7, 2 ** 20]]);
  await expect(gridOf(gpu, [[5e9, 7, 0]])).rejects.toThrow(/5,000,000,000 is outside the 32-bit range/);
});

test.each([0, -1, NaN, Infinity])('a voxel size of %d is refused', (size) => {
  expect(() => createLattice(size)).toThrow(/voxel size must be a positive number/);
});
