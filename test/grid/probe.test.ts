import { expect, test } from 'vitest';
import { pointsPerVoxel, voxelsPerLeaf } from '../../src/tree/probe/histograms';
import { probeVoxel } from '../../src/tree/probe/voxel';
import { gridOfRows, randomRows } from '../support/channels';
import { gridOf, useGpu } from '../support/gpu';
import { seeded } from '../support/random';
import { clumps, distinct, offsetsIn } from '../support/reference';

const context = useGpu();
const originOf = (voxel, bits) => voxel.map((index) => (index >> bits) << bits);

test('a probe gives the rank, the values and the nodes of a voxel', async () => {
  const { gpu } = context;
  const random = seeded(1);
  const rows = randomRows(random, clumps(random));
  using grid = await gridOfRows(gpu, rows);
  for (const rank of [0, 31, 777, 1200, rows.length - 1]) {
    const { voxel, color, value, label, intensity, count, class: kind } = rows[rank];
    const node = (bits) => ({
      index: distinct(rows.map((row) => originOf(row.voxel, bits)))
        .map(String)
        .indexOf(String(originOf(voxel, bits))),
      origin: originOf(voxel, bits),
    });
    const mask = new Uint32Array(16);
    for (const row of rows.filter((other) => String(originOf(other.voxel, 3)) === String(originOf(voxel, 3)))) {
      const [x, y, z] = row.voxel.map((index) => index & 7);
      mask[x * 2 + (y >> 2)] |= 1 << (y * 8 + z);
    }
    const bytes = [...new Uint8Array(Uint32Array.of(color).buffer)];
    expect(await probeVoxel(gpu, grid, voxel)).toEqual({
      active: true,
      rank,
      values: { count: [count], color: bytes, intensity: [intensity], class: [kind], value, label: [label] },
      upper: node(12),
      lower: node(7),
      leaf: node(3),
      mask,
    });
  }
});

test('a probe of an inactive voxel goes as deep as the tree does', async () => {
  const { gpu } = context;
  using grid = await gridOf(gpu, [[0, 0, 0]]);
  const depth = async (x) => {
    const { active, rank, upper, lower, leaf } = await probeVoxel(gpu, grid, [x, 0, 0]);
    expect([active, rank]).toEqual([false, null]);
    return [upper, lower, leaf].filter(Boolean).length;
  };
  expect([await depth(1), await depth(8), await depth(128), await depth(-1)]).toEqual([3, 2, 1, 0]);
  await expect(probeVoxel(gpu, grid, [2 ** 32, 0, 0])).rejects.toThrow(/32-bit whole numbers/);
});

test('histograms count every leaf and every voxel in its bin', async () => {
  const { gpu } = context;
  const random = seeded(2);
  const voxels = [...clumps(random, { radius: 7 }), ...offsetsIn([0, 0, 0], [7, 7, 7])];
  const rows = randomRows(random, voxels, []).map((row) => ({ ...row, count: Math.floor(2 ** (random() * 12) - 1) }));
  const sizes = new Map();
  for (const key of rows.map(({ voxel }) => String(originOf(voxel, 3)))) sizes.set(key, (sizes.get(key) ?? 0) + 1);
  using grid = await gridOfRows(gpu, rows);
  for (const [bins, values] of [
    [await voxelsPerLeaf(gpu, grid.topology), [...sizes.values()]],
    [await pointsPerVoxel(gpu, grid), rows.map(({ count }) => count)],
  ]) {
    const expected = bins.map(({ from, to }) => values.filter((value) => value >= from && value <= to).length);
    expect(bins.map(({ count }) => count)).toEqual(expected);
    expect(expected.reduce((sum, count) => sum + count)).toBe(values.length);
  }
});
