import { expect, test } from 'vitest';
import { CapacityError } from '../../src/base/errors';
import { createLattice, worldOf } from '../../src/model/lattice';
import { pointsToLevelSet } from '../../src/ops/spheres/spheres';
import { cloudOf, useGpu } from '../support/gpu';
import { seeded } from '../support/random';
import { subtract } from './shapes';
import { contentOf, cube, fieldErrors, UNIT } from './support';

const context = useGpu();

async function levelSet(points, options, lattice = UNIT) {
  using cloud = await cloudOf(context.gpu, points, { chunkRecords: 8 });
  using grid = await pointsToLevelSet(context.gpu, cloud, lattice, options);
  return await contentOf(context.gpu, grid);
}

test.each([
  [0.7, 1],
  [2, 3],
  [3, 3],
  [9.3, 2.5],
])('spheres of radius %d unite in a band of %d', async (radius, band) => {
  const random = seeded(radius * 10);
  const points = [
    [0, 0, 0],
    [0.5, -7.5, 3.5],
    ...Array.from({ length: 12 }, () => [0, 0, 0].map(() => random() * 16 - 8)),
  ];
  const result = await levelSet([[NaN, 0, 0], ...points], { radius, band });
  const field = (voxel) => Math.min(...points.map((point) => Math.hypot(...subtract(voxel, point)))) - radius;
  expect(fieldErrors(result, cube(-20, 20), band, field)).toEqual([]);
  expect(result.meaning).toEqual({ semantic: 'distance', background: band });
});

test('a large sphere at survey coordinates is a thin, exact shell', async () => {
  const centre = [512345.678, 5412345.678, 312.3];
  const { voxels, values, lattice } = await levelSet([centre], { radius: 0.6, band: 2 }, createLattice(0.01));
  expect(voxels.length / ((4 / 3) * Math.PI * (62 ** 3 - 58 ** 3))).toBeCloseTo(1, 2);
  const errors = voxels.map(
    (voxel, rank) => Math.hypot(...subtract(worldOf(lattice, voxel), centre)) - 0.6 - values[rank],
  );
  expect(errors.filter((error) => !(Math.abs(error) < 1e-5))).toEqual([]);
});

test('no points give an empty level set', async () => {
  expect((await levelSet([], { radius: 1 })).voxels).toEqual([]);
});

test('impossible radii are refused', async () => {
  await expect(levelSet([[0, 0, 0]], { radius: 0 })).rejects.toThrow('The radius must be a positive number, not 0.');
  await expect(levelSet([[0, 0, 0]], { radius: 1e6 })).rejects.toThrow(CapacityError);
});
