import { expect, test, vi } from 'vitest';
import { InputError } from '../../src/base/errors';
import { useEngine } from '../engine/support';
import { collect } from '../nvdb/support';
import { seeded } from '../support/random';
import { bufferOf, bytesIn, firstGridOf, triplesOf } from './support';

const engine = useEngine();

function scattered(seed, count) {
  const random = seeded(seed);
  return Float32Array.from({ length: count * 3 }, () => random() * 30 - 20);
}

test('points in a buffer give the cloud and the file that they give from the host, and the buffer stays free to change', async () => {
  const xyz = scattered(1, 5003);
  xyz.set([1e9, NaN, 0, 0, 0, -Infinity], 30);
  const padded = new Float32Array(2 + 5003 * 4).fill(777);
  triplesOf(xyz).forEach((point, at) => padded.set(point, 2 + at * 4));
  using buffer = bufferOf(engine, padded, GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST);
  using cloud = await engine.loadPoints({ buffer, count: 5003, offset: 8, stride: 16 });
  engine.gpu.device.queue.writeBuffer(buffer, 0, padded.fill(0));
  using expected = await engine.loadPoints(xyz);
  expect([cloud.pointCount, cloud.bounds]).toEqual([5001, expected.bounds]);
  const files = [];
  for (const each of [cloud, expected]) {
    using grid = await engine.voxelize(each, { voxelSize: 0.7 });
    files.push(Buffer.from(await collect(engine.writeNvdb(grid))));
  }
  expect(files[0].equals(files[1])).toBe(true);
});

test.each([0, 1])('%d points, none of them finite, make an empty grid', async (count) => {
  using buffer = bufferOf(engine, Float32Array.of(NaN, 0, 0));
  using cloud = await engine.loadPoints({ buffer, count });
  using grid = await engine.voxelize(cloud, { voxelSize: 1 });
  expect([cloud.pointCount, cloud.bounds, grid.voxelCount]).toEqual([0, null, 0]);
});

test.each([
  [{ count: 5 }, /5 rows end at byte 60, and the buffer has only 48/],
  [{ count: 1.5 }, /whole number/],
  [{}, /whole number/],
  [{ count: 1, stride: 8 }, /stride at least 12/],
  [{ count: 1, offset: 2 }, /multiples of 4/],
  [{ count: 1, usage: 4 }, /GPUBufferUsage.STORAGE/],
])('the rows %j are refused', async ({ usage, ...rows }, message) => {
  using buffer = bufferOf(engine, new Float32Array(12), usage);
  const error = await engine.loadPoints({ buffer, ...rows }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});

test.each(['buffers', 'arrays'])('voxels in %s bring their channels, and the last of a repeat counts', async (kind) => {
  using stack = new DisposableStack();
  const ijk = Int32Array.of(9, 0, 0, -(2 ** 31), 5, 2 ** 31 - 1, 0, 0, 1, 9, 0, 0);
  const given = (values, more) =>
    kind === 'arrays' ? values : { buffer: stack.use(bufferOf(engine, values)), ...more };
  const channels = [
    { name: 'flow', components: 2, values: given(Float32Array.of(1, 2, 3, 4, 5, 6, 7, 8)) },
    { name: 'part', type: 'i32', semantic: 'label', values: given(Int32Array.of(-1, -2, -3, -4)) },
  ];
  using grid = await engine.fromVoxels(given(ijk, { count: 4 }), { channels });
  expect([...(await engine.readVoxels(grid))]).toEqual([-(2 ** 31), 5, 2 ** 31 - 1, 0, 0, 1, 9, 0, 0]);
  expect([...(await engine.readChannel(grid, 'flow'))]).toEqual([3, 4, 5, 6, 7, 8]);
  expect([...(await engine.readChannel(grid, 'part'))]).toEqual([-2, -3, -4]);

  using changed = await engine.setChannel(grid, 'flow', given(Float32Array.of(10, 20, 30)));
  expect([...(await engine.readChannel(changed, 'flow'))]).toEqual([10, 20, 30]);
  expect(changed.channels.map(({ name }) => name).sort()).toEqual(['flow', 'part']);
  await expect(engine.setChannel(grid, 'few', given(Float32Array.of(1)))).rejects.toThrow(/3 (rows|voxels)/);
  await expect(engine.setChannel(grid, 'ints', Int32Array.of(1, 2, 3), { type: 'f32' })).rejects.toThrow(
    /are i32, not f32/,
  );
});

test.each([{ type: 'index' }, { type: 'mask' }, { type: 'density' }, { type: 'points' }, { preset: 'channels' }])(
  'toGpuBuffer with %j holds the grid of the file',
  async (options) => {
    using cloud = await engine.loadPoints(scattered(2, 300).map(Math.abs));
    using cells = await engine.voxelize(cloud, { voxelSize: 1 });
    using grid = await engine.addChannels(cells, cloud);
    using image = await engine.toGpuBuffer({ grid, cloud }, options);
    const bytes = Buffer.from(await bytesIn(engine, image.buffer, image.size));
    const stored = Buffer.from(
      await firstGridOf(await collect(engine.writeNvdb({ grid, cloud }, { ...options, magic: 'current' }))),
    );
    expect(bytes.subarray(0, 736)).toEqual(stored.subarray(0, 736));
    expect(bytes.equals(stored)).toBe(true);
  },
);

test('several grids lie end to end in one buffer', async () => {
  using a = await engine.fromVoxels(Int32Array.of(1, 2, 3));
  using b = await engine.fromVoxels(Int32Array.of(4, 5, 6, 40, 5, 6));
  using image = await engine.toGpuBuffer([
    { name: 'a', grid: a },
    { name: 'b', grid: b },
  ]);
  const view = new DataView(await bytesIn(engine, image.buffer, image.size));
  const heads = image.grids.map(({ name, offset }) => [
    name,
    ...[24, 28, 728].map((at) => view.getUint32(offset + at, true)),
  ]);
  expect(heads, 'name, index, count and voxels').toEqual([
    ['a', 0, 1, 1],
    ['b', 0, 1, 2],
  ]);
});

test('a frame of moving points takes at most three readbacks, and no more memory than the first', async () => {
  using buffer = bufferOf(engine, new Float32Array(3 * 4000), GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST);
  using reads = vi.spyOn(engine.gpu, 'read');
  const peaks = [];
  for (let frame = 0; frame < 6; frame++) {
    engine.gpu.device.queue.writeBuffer(buffer, 0, scattered(frame, 4000));
    using cloud = await engine.loadPoints({ buffer, count: 4000 });
    using grid = await engine.voxelize(cloud, { voxelSize: 1 });
    using _image = await engine.toGpuBuffer(grid);
    peaks.push(engine.memory.liveBytes);
  }
  expect(reads.mock.calls.length).toBeLessThanOrEqual(3 * 6);
  expect(new Set(peaks).size).toBe(1);
});

test('the default file keeps the channels that the caller gave', async () => {
  const channels = [{ name: 'heat', values: Float32Array.of(0.1, -7) }];
  using grid = await engine.fromVoxels(Int32Array.of(0, 0, 0, 9, 0, 0), { channels });
  using loaded = await engine.loadGrids({ name: 'given.nvdb', bytes: await collect(engine.writeNvdb(grid)) });
  expect(await engine.readChannel(loaded[0].grid, 'heat')).toEqual(channels[0].values);
});
