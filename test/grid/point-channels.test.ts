import { expect, test } from 'vitest';
import { NO_COLOR } from '../../src/model/channel';
import { createLattice } from '../../src/model/lattice';
import { POINT_CHANNELS, pointChannelsOf, withPointChannels } from '../../src/ops/point-channels/from-points';
import { PointCloud } from '../../src/ops/points/cloud';
import { voxelize } from '../../src/ops/points/voxelize';
import { readChannel } from '../../src/tree/channels/channel';
import { cloudOfRows, combinedRows, mismatches, rowsOf, sourceOfRows } from '../support/channels';
import { cloudOf, gridOf, useGpu } from '../support/gpu';
import { dilate, refine } from '../support/operations';
import { seeded } from '../support/random';
import { clumps } from '../support/reference';

const context = useGpu();
const lattice = createLattice(1, [0, 0, 0]);

function randomPoints(random, voxels, count, classes = 4) {
  return Array.from({ length: count }, () => ({
    voxel: voxels[Math.floor(random() ** 3 * voxels.length)],
    count: 1,
    color: 0xff000000 + random.int(0, 0xffffff),
    intensity: random.int(-500, 65535) / 8,
    class: random.int(1, classes),
  }));
}

async function channelRows(cloud, names = POINT_CHANNELS) {
  using bare = await voxelize(context.gpu, cloud, lattice);
  using grid = await withPointChannels(context.gpu, bare, cloud, names);
  return await rowsOf(context.gpu, grid);
}

async function streamedRows(shards, names = POINT_CHANNELS) {
  const { gpu } = context;
  using bare = await gridOf(
    gpu,
    shards.flat().map(({ voxel }) => voxel),
  );
  using grid = await withPointChannels(
    gpu,
    bare,
    { sources: shards.map((rows) => sourceOfRows(rows)), sharding: {} },
    names,
  );
  return await rowsOf(gpu, grid);
}

test('count, colour, intensity and class match the reference, however the points are cut up or ordered', async () => {
  const random = seeded(1);
  const points = randomPoints(random, clumps(random), 9001);
  const expected = combinedRows(points);
  using cloud = await cloudOfRows(context.gpu, points, { chunkRecords: 2047 });
  expect(mismatches(await channelRows(cloud), expected)).toEqual([]);
  const sorted = points.toSorted((a, b) => a.voxel.join().localeCompare(b.voxel.join()) || a.class - b.class);
  expect(mismatches(await streamedRows([sorted.slice(5000), sorted.slice(0, 5000)]), expected)).toEqual([]);
});

test('the vote stays exact when its table has to grow between shards', async () => {
  const random = seeded(2);
  const points = randomPoints(random, clumps(random, { count: 1, fill: 0.1 }), 60_000, 3000).map((point) => ({
    voxel: point.voxel,
    class: point.class,
  }));
  const shards = [points.slice(0, 9000), points.slice(9000)];
  expect(mismatches(await streamedRows(shards, ['class']), combinedRows(points))).toEqual([]);
});

test('means of floats of any size do not depend on which come first, and leave out what is not finite', async () => {
  const random = seeded(3);
  const points = Array.from({ length: 3000 }, () => {
    const x = random.int(0, 599);
    const exponent = x % 2 ? random.int(-149, 126) : (x % 270) - 146 + random.int(0, 3);
    return { voxel: [x, 0, 0], intensity: Math.fround((1 + random()) * 2 ** exponent) * (x % 3 ? 1 : -1) };
  });
  const expected = combinedRows(points);
  const bySize = points.toSorted((a, b) => Math.abs(a.intensity) - Math.abs(b.intensity));
  const shards = [bySize.slice(0, 1000), bySize.slice(1000, 2000), bySize.slice(2000)];
  const spoilt = [NaN, Infinity].map((intensity) => ({ voxel: points[0].voxel, intensity }));
  const rows = await streamedRows([...shards, spoilt], ['intensity']);
  expect(mismatches(await streamedRows([points], ['intensity']), rows)).toEqual([]);
  const isOff = ({ intensity }, rank) =>
    Math.abs(intensity - expected[rank].intensity) > Math.abs(intensity) * 2 ** -22;
  expect(rows.filter(isOff)).toEqual([]);
});

test('points without colour or class count, but neither darken nor outvote', async () => {
  const { gpu } = context;
  using painted = await cloudOfRows(gpu, [{ voxel: [0, 0, 0], color: 0xff0080ff, class: 6 }]);
  using plain = await cloudOf(gpu, [
    [0, 0, 0],
    [0, 0, 0],
    [NaN, 0, 0],
    [1, 0, 0],
  ]);
  using cloud = PointCloud.join([plain, painted]);
  expect(pointChannelsOf(cloud.sources)).toEqual(['count', 'color', 'class']);
  expect(await channelRows(cloud, pointChannelsOf(cloud.sources))).toEqual([
    { voxel: [0, 0, 0], count: 3, color: 0xff0080ff, class: 6 },
    { voxel: [1, 0, 0], count: 1, color: NO_COLOR, class: 0 },
  ]);
});

test('a voxel with more points than a 32-bit sum of colours can hold', async () => {
  const { gpu } = context;
  const points = Array.from({ length: 2 ** 17 }, (_, index) => ({
    voxel: [0, 0, 0],
    color: index % 4 ? 0xff01fffe : 0xff05fffa,
  }));
  using shard = await cloudOfRows(gpu, points);
  using cloud = PointCloud.join(Array(132).fill(shard));
  using bare = await gridOf(gpu, [[0, 0, 0]]);
  using grid = await withPointChannels(gpu, bare, cloud, ['color']);
  expect([...(await readChannel(gpu, grid.channels[0]))]).toEqual([0xff02fffd]);
});

test('sums and a channel that need several buffers, and a grid too large for any channel', async () => {
  const { gpu } = context;
  const points = [
    [-105, -105, -105],
    [105, 105, 105],
  ].map((voxel, index) => ({ voxel, color: 0xff000001 + index }));
  using cloud = await cloudOfRows(gpu, points);
  using seed = await gridOf(gpu, [[0, 0, 0]]);
  using bare = await dilate(gpu, seed, { min: -105, max: 105 });
  using grid = await withPointChannels(gpu, bare, cloud, ['color']);
  const colors = await readChannel(gpu, grid.channels[0]);
  expect([colors[0], colors[1], colors.at(-2), colors.at(-1)]).toEqual([0xff000001, NO_COLOR, NO_COLOR, 0xff000002]);
  using huge = await dilate(gpu, bare, { min: -60, max: 60 });
  using last = await cloudOf(gpu, [[165, 165, 164]]);
  using counted = await withPointChannels(gpu, huge, last, ['count']);
  expect(counted.channels[0].values.size).toBeGreaterThan(gpu.maxBufferBytes);
  const counts = await readChannel(gpu, counted.channels[0]);
  expect([counts.indexOf(1), counts.lastIndexOf(1)]).toEqual([counts.length - 2, counts.length - 2]);
  using tooLarge = await refine(gpu, huge, { factor: [2, 2, 1] });
  await expect(withPointChannels(gpu, tooLarge, cloud, ['count'])).rejects.toThrow(
    /134,217,728 voxels on this GPU.*145,058,764/,
  );
});

test('an empty cloud gives empty channels', async () => {
  using cloud = await cloudOf(context.gpu, []);
  expect(await channelRows(cloud)).toEqual([]);
});
