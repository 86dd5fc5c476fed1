import { describe, expect, test } from 'vitest';
import { createLattice } from '../../src/model/lattice';
import { gridOf, useGpu, voxelsOf } from '../support/gpu';
import * as ops from '../support/operations';
import { seeded } from '../support/random';
import { add, clumps, dilated, eroded, inFileOrder, memberOf, neighbourOffsets, offsetsIn } from '../support/reference';

const context = useGpu();

async function expectVoxels(built, expected) {
  using grid = await built;
  const ordered = inFileOrder(expected);
  expect((await voxelsOf(context.gpu, grid)).join(' ')).toBe(ordered.join(' '));
  expect(grid.voxelCount).toBe(ordered.length);
  expect(grid.topology.leafCount).toBe(inFileOrder(ordered.map((voxel) => voxel.map((index) => index >> 3))).length);
  const extreme = (pick) =>
    [0, 1, 2].map((axis) => ordered.reduce((best, voxel) => pick(best, voxel[axis]), ordered[0][axis]));
  expect(grid.topology.bounds).toEqual(ordered.length ? { min: extreme(Math.min), max: extreme(Math.max) } : null);
  return grid.lattice;
}

const triple = (make) => [make(), make(), make()];

describe.each([1, 2, 3])('against the reference, seed %i', (seed) => {
  test('pad and erode by any box', async () => {
    const { gpu } = context;
    const random = seeded(seed);
    const sparse = clumps(random, { fill: 0.01 });
    const wide = { min: triple(() => -random.int(0, 11)), max: triple(() => random.int(0, 11)) };
    using grid = await gridOf(gpu, sparse);
    await expectVoxels(ops.dilate(gpu, grid, wide), dilated(sparse, offsetsIn(wide.min, wide.max)));

    const solid = clumps(random, { count: 2, radius: 9, fill: 0.997 });
    const narrow = {
      min: triple(() => -random.int(0, 2)),
      max: [random.int(0, 2), random.int(0, 9), random.int(0, 2)],
    };
    using block = await gridOf(gpu, solid);
    await expectVoxels(ops.erode(gpu, block, narrow), eroded(solid, offsetsIn(narrow.min, narrow.max)));
  });

  test.each([6, 18, 26])('dilate, erode, open and close with %i neighbours', async (neighbours) => {
    const { gpu } = context;
    const voxels = clumps(seeded(seed), { count: 3, fill: 0.93 });
    const offsets = neighbourOffsets(neighbours);
    using grid = await gridOf(gpu, voxels);
    await expectVoxels(ops.dilate(gpu, grid, { neighbours }), dilated(voxels, offsets));
    await expectVoxels(ops.erode(gpu, grid, { neighbours }), eroded(voxels, offsets));
    await expectVoxels(ops.open(gpu, grid, { neighbours }), dilated(eroded(voxels, offsets), offsets));
    await expectVoxels(ops.close(gpu, grid, { neighbours }), eroded(dilated(voxels, offsets), offsets));
  });

  test('coarsen and refine by a factor for each axis', async () => {
    const { gpu } = context;
    const random = seeded(seed);
    const voxels = clumps(random, { fill: 0.05 });
    using grid = await gridOf(gpu, voxels);
    for (const factor of [triple(() => random.int(1, 5)), [2, 11, 3], [4095, 1, 1]]) {
      await expectVoxels(
        ops.coarsen(gpu, grid, { factor }),
        voxels.map((voxel) => voxel.map((index, axis) => Math.floor(index / factor[axis]))),
      );
      if (factor[0] > 100) continue;
      const corners = voxels.map((voxel) => voxel.map((index, axis) => index * factor[axis]));
      await expectVoxels(
        ops.refine(gpu, grid, { factor }),
        dilated(corners, offsetsIn([0, 0, 0], add(factor, [-1, -1, -1]))),
      );
    }
  });

  test('union, intersection and difference of grids whose origins differ by whole voxels', async () => {
    const { gpu } = context;
    const random = seeded(seed);
    const first = clumps(random);
    const second = [...first.map((voxel) => add(voxel, [1, 0, -2])), ...clumps(random, { count: 1 })];
    const inSecond = memberOf(second);
    using a = await gridOf(gpu, first);
    using b = await gridOf(
      gpu,
      second,
      createLattice(
        1,
        triple(() => random.int(-5000, 5000)),
      ),
    );
    await expectVoxels(ops.union(gpu, [a, b]), [...first, ...second]);
    await expectVoxels(ops.intersection(gpu, a, b), first.filter(inSecond));
    await expectVoxels(
      ops.difference(gpu, a, b),
      first.filter((voxel) => !inSecond(voxel)),
    );
  });

  test('clip, prune and hollow', async () => {
    const { gpu } = context;
    const random = seeded(seed);
    const voxels = inFileOrder(clumps(random, { fill: 0.98 }));
    using grid = await gridOf(gpu, voxels);
    const centre = voxels[voxels.length >> 1];
    const box = { min: add(centre, [-2, -1e12, -3]), max: add(centre, [1e12, 2, 1]) };
    const inside = (voxel) => voxel.every((index, axis) => index >= box.min[axis] && index <= box.max[axis]);
    await expectVoxels(ops.clip(gpu, grid, box), voxels.filter(inside));
    const keep = voxels.map(() => random() < 0.1);
    await expectVoxels(
      ops.prune(gpu, grid, { keep }),
      voxels.filter((_, rank) => keep[rank]),
    );
    const inCore = memberOf(eroded(voxels, neighbourOffsets(26)));
    await expectVoxels(
      ops.hollow(gpu, grid),
      voxels.filter((voxel) => !inCore(voxel)),
    );
  });
});

test('a box of 32 voxels each way pads and erodes back', async () => {
  const { gpu } = context;
  using seed = await gridOf(gpu, [[4095, -1, 3]]);
  using padded = await ops.dilate(gpu, seed, { min: -32, max: 32 });
  expect(padded.voxelCount).toBe(65 ** 3);
  await expectVoxels(ops.erode(gpu, padded, { min: -32, max: 32 }), [[4095, -1, 3]]);
});

test('identity, empty input and eroding to nothing give valid grids, and only dual moves the origin', async () => {
  const { gpu } = context;
  using one = await gridOf(gpu, [[2, 4, 6]], createLattice(2, [0, 0, 0]));
  using none = await gridOf(gpu, []);
  expect((await expectVoxels(ops.dilate(gpu, one, { min: 0, max: 0 }), [[1, 2, 3]])).origin).toEqual([0, 0, 0]);
  expect((await expectVoxels(ops.erode(gpu, one, { min: -1, max: 0 }), [])).origin).toEqual([0, 0, 0]);
  expect((await expectVoxels(ops.dual(gpu, one), offsetsIn([1, 2, 3], [2, 3, 4]))).origin).toEqual([-1, -1, -1]);
  for (const operation of [ops.dual, ops.hollow, ops.coarsen, ops.refine])
    await expectVoxels(operation(gpu, none, { factor: 2 }), []);
});

test('coarsening groups the same voxels whether or not the indices were shifted', async () => {
  const { gpu } = context;
  const voxels = clumps(seeded(4), { count: 1 }).map((voxel) => add(voxel, [40_000_001, -7_000_000, 0]));
  const centres = [];
  for (const origin of [undefined, [0, 0, 0]]) {
    using grid = await gridOf(gpu, voxels, createLattice(1, origin));
    using coarse = await ops.coarsen(gpu, grid, { factor: 3 });
    centres.push(
      inFileOrder(
        (await voxelsOf(gpu, coarse)).map((voxel) =>
          add(
            coarse.lattice.origin,
            voxel.map((index) => index * 3),
          ),
        ),
      ),
    );
  }
  expect(centres[0]).toEqual(centres[1]);
});

test('bad requests are refused by name', async () => {
  const { gpu } = context;
  using edge = await gridOf(gpu, [[2 ** 31 - 1, 0, 0]]);
  using askew = await gridOf(gpu, [[0, 0, 0]], createLattice(1, [0.5, 0, 0]));
  await expect(ops.dilate(gpu, edge, { min: 1, max: 2 })).rejects.toThrow(/min must be 0 or less/);
  await expect(ops.dilate(gpu, edge, { min: 0, max: 0.5 })).rejects.toThrow(/whole numbers/);
  await expect(ops.dilate(gpu, edge, { min: 0, max: 1 })).rejects.toThrow(/outside the 32-bit range/);
  await expect(ops.coarsen(gpu, edge, { factor: 0 })).rejects.toThrow(/factor/);
  await expect(ops.refine(gpu, askew, { factor: 4096 })).rejects.toThrow(/more than this GPU can hold/);
});
