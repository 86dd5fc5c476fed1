import { describe, expect, test } from 'vitest';
import { CapacityError } from '../../src/base/errors';
import { openGpu } from '../../src/gpu/open';
import { createLattice } from '../../src/model/lattice';
import { defaultVoxelSize } from '../../src/ops/points/default-size';
import { searchDensity } from '../../src/ops/points/density';
import { withSizeAdvice } from '../../src/ops/points/fitting-size';
import { voxelize } from '../../src/ops/points/voxelize';
import { cloudOf, useGpu } from '../support/gpu';
import { onSphere } from '../support/points';
import { seeded } from '../support/random';
import { assigned, distinct } from '../support/reference';

const context = useGpu();
const random = seeded(5);
const inBox = (count, sides) => Array.from({ length: count }, () => sides.map((side) => side * random()));

async function sizeFor(points, options) {
  using cloud = await cloudOf(context.gpu, points, options);
  return await defaultVoxelSize(context.gpu, cloud);
}

describe('the default voxel size', () => {
  test.each([
    ['a millimetre sphere', onSphere(random, 20_000, 0.001)],
    ['a kilometre sphere in survey coordinates', onSphere(random, 150_000, 1000, [5e5, 5e6, 0])],
    ['a flat sheet', inBox(50_000, [30, 20, 0])],
    ['a scan in rows', Array.from({ length: 90_000 }, (_, i) => [(i % 300) * 0.03, Math.floor(i / 300) * 0.03, 1])],
    ['a filled cube', inBox(100_000, [7, 7, 7])],
  ])('is round and puts a few points in a voxel of %s', async (_, points) => {
    const size = await sizeFor(points);
    expect(size.toExponential()).toMatch(/^[125]e/);
    const perVoxel = points.length / distinct(points.map((point) => assigned(point, [size, size, size]))).length;
    expect(perVoxel).toBeGreaterThan(1.5);
    expect(perVoxel).toBeLessThan(16);
  });

  test('ignores chunking, far outliers, repeats, a heap at the origin and skipped records', async () => {
    const points = onSphere(random, 8000, 1.3);
    const size = await sizeFor(points);
    expect(await sizeFor(points, { chunkRecords: 333 })).toBe(size);
    expect(await sizeFor([[1e6, 0, 0], ...points, [0, -3e5, 7e4]])).toBe(size);
    expect(await sizeFor(points.flatMap((point) => [point, point, point, [NaN, 0, 0]]))).toBe(size);
    expect(await sizeFor([...Array(12_000).fill([0, 0, 0]), ...points])).toBe(size);
  });

  test('builds for no point, one, two, and an outlier beyond 32-bit indices', async () => {
    expect(await sizeFor([])).toBe(1);
    expect(await sizeFor([[1, 2, 3]])).toBe(1);
    const clouds = [
      [[1e20, 0, 0]],
      [
        [0, 0, 0],
        [0, 0, 1e-3],
      ],
      [...onSphere(random, 100), [1e15, 0, 0]],
    ];
    for (const [index, points] of clouds.entries()) {
      using cloud = await cloudOf(context.gpu, points);
      using grid = await voxelize(context.gpu, cloud, createLattice(await defaultVoxelSize(context.gpu, cloud)));
      expect(grid.voxelCount).toBe([1, 2, 2][index]);
    }
  });
});

describe('advice on a size', () => {
  test('names a size that fits the budget, in the same proportions', async () => {
    await using small = await openGpu({ device: context.gpu.device, memoryBudget: 2 ** 21 });
    using cloud = await cloudOf(small.gpu, inBox(20_000, [1, 1, 1]));
    const build = (size) => voxelize(small.gpu, cloud, createLattice(size));
    const error = await withSizeAdvice([1e-5, 1e-5, 3e-5], build).catch((thrown) => thrown);
    const [x, y, z] = error.suggestedSize;
    expect(error.message).toMatch(new RegExp(`budget is 2.0 MiB\\. A voxel size of ${x},${y},${z} fits\\.$`));
    expect(z / x).toBeCloseTo(3);
    using grid = await withSizeAdvice(error.suggestedSize, build);
    expect(grid.voxelCount).toBeGreaterThan(10_000);
  });

  test('gives none where no size helps', async () => {
    const error = new CapacityError('Too large.');
    await expect(withSizeAdvice(1, () => Promise.reject(error))).rejects.toBe(error);
  });
});

describe('the density search', () => {
  function fullest(points, size, origin) {
    const counts = new Map();
    for (const key of points.map((point) => assigned(point, [size, size, size], origin).join())) {
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
    return Math.max(...counts.values());
  }

  async function search(points, options) {
    using cloud = await cloudOf(context.gpu, points);
    using found = await searchDensity(context.gpu, cloud, options);
    expect(found.grid.lattice.voxelSize[0]).toBe(found.voxelSize);
    expect(found.density).toBe(Math.max(fullest(points, found.voxelSize, options.origin), 0));
    return { ...found, origin: found.grid.lattice.origin };
  }

  test.each([
    ['millimetres', onSphere(random, 5000, 0.002), 8],
    ['kilometres', onSphere(random, 5000, 4000, [5e5, 5e6, 0]), 40],
    ['a line', inBox(5000, [9, 0, 0]), 20],
    ['a cube with an outlier', [...inBox(5000, [1, 1, 1]), [1e6, 0, 0]], 12],
    ['one point a voxel', inBox(2000, [1, 1, 1]), 1],
  ])('converges on %s and keeps the origin', async (_, points, pointsPerVoxel) => {
    const origin = [0.25, -1.5, 3];
    const found = await search(points, { pointsPerVoxel, origin });
    expect(found).toMatchObject({ reached: true, notice: undefined, origin });
    expect(Math.abs(found.density - pointsPerVoxel)).toBeLessThanOrEqual(1);
  });

  test('says why a target is out of reach', async () => {
    const points = onSphere(random, 2000);
    const duplicates = await search([...points, ...Array(50).fill(points[0])], { pointsPerVoxel: 4 });
    expect(duplicates).toMatchObject({
      reached: false,
      density: 51,
      notice: expect.stringMatching(/51 duplicate points/),
    });
    expect((await search(points, { pointsPerVoxel: 5000 })).notice).toMatch(/only 2,000 points/);
    const limited = await search(points, { pointsPerVoxel: 700, tolerance: 0, maxIterations: 2 });
    expect(limited).toMatchObject({ iterations: 2, notice: expect.stringMatching(/after 2 tries/) });
    expect((await search([], { pointsPerVoxel: 4 })).notice).toMatch(/only 0 points/);
    await expect(search(points, { pointsPerVoxel: 0 })).rejects.toThrow(/whole number of 1 or more/);
  });
});
