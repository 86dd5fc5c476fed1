import { expect, test } from 'vitest';
import { createLattice } from '../../src/model/lattice';
import { pointsFromArray } from '../../src/model/point-array';
import { binnedCloud } from '../../src/ops/points/binned';
import { loadPoints } from '../../src/ops/points/load';
import { voxelize } from '../../src/ops/points/voxelize';
import { useGpu, voxelsOf } from '../support/gpu';
import { seeded } from '../support/random';
import { inFileOrder } from '../support/reference';

const context = useGpu();

test('voxels that first appear late in a crowded cloud are found', async () => {
  const random = seeded(1);
  const xyz = new Float32Array(3 * 2 ** 22).map(() => random.int(0, 1));
  const late = [
    [2, 2, 2],
    [-9, 40, 7],
  ];
  xyz.set(late.flat(), xyz.length - 6);
  using cloud = await loadPoints(context.gpu, pointsFromArray(xyz));
  using grid = await voxelize(context.gpu, cloud, createLattice(1));
  const corners = Array.from({ length: 8 }, (_, bits) => [bits >> 2, (bits >> 1) & 1, bits & 1]);
  expect(await voxelsOf(context.gpu, grid)).toEqual(inFileOrder([...corners, ...late]));
});

test.each([Float32Array, Float64Array])('binning reorders a shuffled cloud and keeps its voxels', async (Type) => {
  const { gpu } = context;
  const random = seeded(2);
  const shuffled = Type.from({ length: 9000 }, (_, index) => (index % 1000 === 0 ? NaN : random() * 100 - 20));
  const scanned = Type.from({ length: 9000 }, (_, index) => index / 100);
  for (const xyz of [shuffled, scanned]) {
    using cloud = await loadPoints(gpu, pointsFromArray(xyz));
    using binned = await binnedCloud(gpu, cloud, { minRecords: 1 });
    expect(binned.chunks[0].positions.allocation === cloud.chunks[0].positions.allocation).toBe(xyz === scanned);
    using before = await voxelize(gpu, cloud, createLattice(0.7));
    using after = await voxelize(gpu, binned, createLattice(0.7));
    expect(await voxelsOf(gpu, after)).toEqual(await voxelsOf(gpu, before));
  }
});
