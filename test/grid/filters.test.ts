import { describe, expect, test } from 'vitest';
import { createLattice } from '../../src/model/lattice';
import { countClasses, filterClasses } from '../../src/ops/classes/filter';
import { componentAt, removeIslands } from '../../src/ops/islands/islands';
import { keepLeastPoints } from '../../src/ops/least-points/least-points';
import { withPointChannels } from '../../src/ops/point-channels/from-points';
import { PointCloud } from '../../src/ops/points/cloud';
import { pointsInVoxel } from '../../src/ops/points/probe';
import { voxelize } from '../../src/ops/points/voxelize';
import { cloudOfRows, combinedRows, gridOfRows, mismatches, randomRows, rowsOf } from '../support/channels';
import { cloudOf, gridOf, useGpu, voxelsOf } from '../support/gpu';
import { dilate, union } from '../support/operations';
import { seeded } from '../support/random';
import { add, assigned, clumps, inFileOrder, memberOf, neighbourOffsets, offsetsIn } from '../support/reference';

const context = useGpu();

function islandsOf(voxels, neighbours) {
  const offsets = neighbourOffsets(neighbours);
  const unvisited = new Set(voxels.map(String));
  return voxels.flatMap((seed) => {
    if (!unvisited.delete(String(seed))) return [];
    const island = [seed];
    for (const voxel of island) {
      island.push(...offsets.map((offset) => add(voxel, offset)).filter((next) => unvisited.delete(String(next))));
    }
    return [island];
  });
}

// Each fill is near the one at which islands of all sizes occur.
describe.each([
  [6, 0.3],
  [18, 0.13],
  [26, 0.09],
])('islands with %i neighbours', (neighbours, fill) => {
  test('are removed by size and found by a voxel, as in the reference', async () => {
    const { gpu } = context;
    const random = seeded(neighbours);
    const rows = randomRows(random, clumps(random, { count: 4, radius: 10, fill }), ['color']);
    const islands = islandsOf(
      rows.map(({ voxel }) => voxel),
      neighbours,
    ).sort((a, b) => b.length - a.length);
    using grid = await gridOfRows(gpu, rows);
    for (const minVoxels of [2, 7, islands[3].length, islands[3].length + 1]) {
      const isKept = memberOf(islands.filter((island) => island.length >= minVoxels).flat());
      using cleaned = await removeIslands(gpu, grid, { minVoxels, neighbours });
      expect(
        mismatches(
          await rowsOf(gpu, cleaned),
          rows.filter(({ voxel }) => isKept(voxel)),
        ),
      ).toEqual([]);
    }
    for (const island of [islands[0], islands[9], islands.at(-1)]) {
      using owned = new DisposableStack();
      const [found] = await componentAt({ gpu, owned }, grid.layers, island.at(-1), neighbours);
      expect(await voxelsOf(gpu, found)).toEqual(inFileOrder(island));
    }
  });
});

test('a leaf of 256 islands, full leaves, a long thread and an inactive seed', async () => {
  const { gpu } = context;
  const checks = offsetsIn([0, 0, 0], [7, 7, 7]).filter(([x, y, z]) => (x + y + z) % 2);
  const thread = Array.from({ length: 30_000 }, (_, step) => [-9 - ((step + 1) >> 1), step >> 1, 3]);
  using thin = await gridOf(gpu, [...checks, [8, 7, 7], ...thread]);
  using seed = await gridOf(gpu, [[0, 0, 128]]);
  using solid = await dilate(gpu, seed, { min: -16, max: 15 });
  using grid = await union(gpu, [thin, solid]);
  const left = async (minVoxels) => {
    using cleaned = await removeIslands(gpu, grid, { minVoxels, neighbours: 6 });
    return cleaned.voxelCount;
  };
  expect([await left(2), await left(30_000), await left(30_001), await left(32_769)]).toEqual([
    62_770, 62_768, 32_768, 0,
  ]);
  using owned = new DisposableStack();
  const [{ topology }] = await componentAt({ gpu, owned }, grid.layers, [0, 0, 0]);
  expect(topology.voxelCount).toBe(0);
  using none = await gridOf(gpu, []);
  using still = await removeIslands(gpu, none, { minVoxels: 2 });
  expect(still.voxelCount).toBe(0);
});

test('least points keeps the voxels that have enough', async () => {
  const { gpu } = context;
  const random = seeded(1);
  const rows = randomRows(random, clumps(random), ['count', 'intensity']);
  using grid = await gridOfRows(gpu, rows);
  using kept = await keepLeastPoints(gpu, grid, { minPoints: 6 });
  expect(
    mismatches(
      await rowsOf(gpu, kept),
      rows.filter(({ count }) => count >= 6),
    ),
  ).toEqual([]);
});

test.each(['f32', 'f64', 'i32'])('a class filter on %s points equals a cloud without the others', async (format) => {
  const { gpu } = context;
  const random = seeded(2);
  const round = { f32: Math.fround, f64: Number, i32: Math.round }[format];
  const points = Array.from({ length: 9000 }, (_, record) => {
    const label = record < 1500 ? 7 : record >= 8000 ? 2 : [2, 6, 7, 40_000][random.int(0, 3)];
    const spread = label === 7 ? 9000 : 20;
    return { voxel: [4e6, -3e3, 0].map((centre) => round(centre + (random() - 0.5) * spread)), count: 1, class: label };
  });
  const kept = points.filter((point) => [2, 40_000].includes(point.class));
  using whole = await cloudOfRows(gpu, points, { format, chunkRecords: 1000 });
  using once = await filterClasses(gpu, whole, { drop: [7, 7] });
  using cloud = await filterClasses(gpu, once, { keep: [40_000, 2, 7] });
  using plain = await cloudOfRows(gpu, kept, { format });
  expect([cloud.records, cloud.pointCount, cloud.bounds]).toEqual([9000, kept.length, plain.bounds]);
  const tally = (label) => [label, kept.filter((point) => point.class === label).length];
  expect([...(await countClasses(gpu, cloud))]).toEqual([tally(2), tally(40_000)]);

  using bare = await voxelize(gpu, cloud, createLattice(4, [0, 0, 0]));
  using grid = await withPointChannels(gpu, bare, cloud, ['count', 'class']);
  const placed = (point) => ({ ...point, voxel: assigned(point.voxel, [4, 4, 4]) });
  expect(mismatches(await rowsOf(gpu, grid), combinedRows(kept.map(placed)))).toEqual([]);

  const { voxel } = placed(kept[0]);
  const inside = kept.filter((point) => String(placed(point).voxel) === String(voxel));
  expect(await pointsInVoxel(gpu, cloud, grid.lattice, voxel, 5)).toEqual({
    count: inside.length,
    points: inside
      .slice(0, 5)
      .map((point) => ({ record: points.indexOf(point), position: point.voxel.map((x) => x + 0) })),
  });
});

test('a source without classes passes a class filter whole', async () => {
  const { gpu } = context;
  using classed = await cloudOfRows(gpu, [{ voxel: [9, 9, 9], class: 1 }]);
  using plain = await cloudOf(gpu, [[1, 2, 3]]);
  using both = PointCloud.join([classed, plain]);
  using cloud = await filterClasses(gpu, both, { keep: [2] });
  expect([cloud.pointCount, cloud.bounds]).toEqual([1, plain.bounds]);
});

test('bad requests are refused by name', async () => {
  const { gpu } = context;
  using cloud = await cloudOf(gpu, [[0, 0, 0]]);
  using grid = await gridOf(gpu, [[0, 0, 0]]);
  await expect(filterClasses(gpu, cloud, { keep: [0.5] })).rejects.toThrow(/class is a whole number/);
  await expect(keepLeastPoints(gpu, grid, { minPoints: 2 })).rejects.toThrow(/not built from points/);
  await expect(keepLeastPoints(gpu, grid, { minPoints: 0.5 })).rejects.toThrow(/whole number/);
  await expect(removeIslands(gpu, grid, { minVoxels: NaN })).rejects.toThrow(/whole number/);
  await expect(removeIslands(gpu, grid, { minVoxels: 2, neighbours: 8 })).rejects.toThrow(/6, 18 or 26/);
});
