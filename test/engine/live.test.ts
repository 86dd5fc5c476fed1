import { expect, test, vi } from 'vitest';
import { addStep, changeGrid } from '../../src/engine/changes';
import { openDevice } from '../../src/engine/device';
import { LiveProject } from '../../src/engine/evaluate/live';
import { MissingSourceError } from '../../src/engine/evaluate/sources';
import { importFiles } from '../../src/engine/import';
import { EMPTY_RECIPE } from '../../src/engine/recipe';
import { createStep } from '../../src/engine/steps/step';
import { DeviceLostError } from '../../src/gpu/faults';
import * as binning from '../../src/ops/points/binned';
import * as voxelizing from '../../src/ops/points/voxelize';
import { blob, cellsOf, exported, exportedAfresh, plyOf, projectOf, sized, useEngine } from './support';

const engine = useEngine();
const rows = blob();
const voxelsIn = ({ evaluation }) => evaluation.grids[0].grid.voxelCount;

/** A file whose reads past `gateAt` wait, once `hold` has been called, until `release` is. */
function gatedFile(bytes, gateAt) {
  let gate;
  const file = new File([bytes], 'large.ply');
  const control = { reads: 0, file, hold: () => (gate = new Promise((resolve) => (control.release = resolve))) };
  file.slice = (start, end) => ({
    async arrayBuffer() {
      control.reads++;
      if (end > gateAt) await gate;
      return Uint8Array.from(bytes.subarray(start, end)).buffer;
    },
  });
  return control;
}

test('the newest request wins, and those in between are never built', async () => {
  const { recipe, files, id } = await projectOf(rows);
  const built = new Set();
  await using live = new LiveProject(engine, ({ evaluation }) => evaluation && built.add(evaluation.recipe));
  for (let step = 1; step <= 20; step++) live.request(changeGrid(recipe, id, { resolution: sized(step / 10) }), files);
  expect(live.state.busy).toBe(true);
  const state = await live.settled();
  expect([state.busy, state.error, voxelsIn(state)]).toEqual([false, undefined, cellsOf(rows, 2).length]);
  expect(built.size).toBeLessThanOrEqual(2);
});

test('an error leaves the last good result, which still exports', async () => {
  const { recipe, files, id } = await projectOf(rows);
  await using live = new LiveProject(engine, () => undefined);
  live.request(recipe, files);
  const { evaluation } = await live.settled();
  const before = await exported(live.evaluator, recipe, files);
  const other = await importFiles(EMPTY_RECIPE, [{ name: 'other.ply', bytes: plyOf(rows) }]);
  const failures = [
    [addStep(recipe, id, createStep('pad', { min: 1 })), /^pad: min must be/],
    [changeGrid(recipe, id, { resolution: sized(0) }), /voxel size must be a positive number/],
    [other.recipe, /^other\.ply: is not stored with the project/],
  ];
  for (const [broken, message] of failures) {
    live.request(broken, files);
    const state = await live.settled();
    expect(state.error.message).toMatch(message);
    expect(state.evaluation).toBe(evaluation);
  }
  expect(live.state.error).toBeInstanceOf(MissingSourceError);
  expect((await engine.readVoxels(evaluation.grids[0].grid)).length).toBe(3 * cellsOf(rows).length);
  expect((await exported(live.evaluator, recipe, files)).equals(before)).toBe(true);
});

test('a source that leaves the project is freed, with all that was built from it', async () => {
  const { recipe, files } = await projectOf(rows, { steps: [createStep('pad')] });
  await using live = new LiveProject(engine, () => undefined);
  const liveAfter = async (next) => {
    live.request(next, files);
    await live.settled();
    await engine.gpu.idle();
    return engine.memory.liveBytes;
  };
  expect(await liveAfter(recipe)).toBeGreaterThan(0);
  expect(await liveAfter(EMPTY_RECIPE)).toBe(0);
});

test('every voxel size is built from one binned copy, and a point grid from the points in their order', async () => {
  const { recipe, files, id } = await projectOf(rows);
  const { binnedCloud } = binning;
  using binned = vi
    .spyOn(binning, 'binnedCloud')
    .mockImplementation((gpu, cloud) => binnedCloud(gpu, cloud, { minRecords: 0 }));
  using voxelized = vi.spyOn(voxelizing, 'voxelize');
  await using live = new LiveProject(engine, () => undefined);
  for (const size of [2, 1]) {
    live.request(changeGrid(recipe, id, { resolution: sized(size) }), files);
    expect(voxelsIn(await live.settled())).toBe(cellsOf(rows, size).length);
  }
  const positionsOf = (cloud) => cloud.chunks[0].positions.allocation.id;
  const [{ cloud, points }] = live.state.evaluation.grids;
  expect(binned).toHaveBeenCalledOnce();
  expect(positionsOf(points.binned)).not.toBe(positionsOf(cloud));
  expect(voxelized.mock.lastCall[1]).toBe(points.binned);
  const settings = { type: 'points', encoding: 'id' };
  const expected = await exportedAfresh(engine, recipe, files, settings);
  expect((await exported(live.evaluator, recipe, files, settings)).equals(expected)).toBe(true);
});

test('a slow file fills in, keeps loading while the recipe changes, and can be cancelled', async () => {
  const part = plyOf(blob(1000));
  const header = Buffer.from(part.subarray(0, -28_000).toString().replace('vertex 1000', 'vertex 1500000'));
  const bytes = Buffer.concat([header, ...Array(1500).fill(part.subarray(-28_000))]);
  const source = gatedFile(bytes, bytes.length - 1000);
  const { recipe, files } = await importFiles(EMPTY_RECIPE, [source.file], { settings: { resolution: sized(1) } });
  await using live = new LiveProject(engine, () => undefined);
  using _gate = { [Symbol.dispose]: () => source.release() };
  const untilPartial = () => vi.waitFor(() => expect(live.state.evaluation?.partial).toBe(true), { timeout: 30_000 });

  source.hold();
  live.request(recipe, files, { channels: false });
  await untilPartial();
  expect(live.state).toMatchObject({ busy: true, progress: { task: 'Reading large.ply' } });
  expect(live.state.evaluation.grids[0].cloud.pointCount).toBeLessThan(1_500_000);
  live.cancel();
  expect(await live.settled()).toEqual({ busy: false });
  source.release();

  source.hold();
  live.request(recipe, files, { channels: false });
  await untilPartial();
  const { reads } = source;
  live.request(changeGrid(recipe, recipe.grids[0].id, { resolution: sized(2) }), files, { channels: false });
  source.release();
  const state = await live.settled();
  expect([state.evaluation.partial, voxelsIn(state)]).toEqual([false, cellsOf(blob(1000), 2).length]);
  expect(source.reads - reads).toBeLessThan(reads / 2);
});

test('after the device is lost, the recipe gives the same bytes on a new one', async () => {
  const { recipe, files, id } = await projectOf(rows);
  await using doomed = await openDevice();
  await using live = new LiveProject(doomed, () => undefined);
  const before = await exported(live.evaluator, recipe, files);
  doomed.gpu.device.destroy();
  live.request(addStep(recipe, id, createStep('pad')), files);
  expect((await live.settled()).error).toBeInstanceOf(DeviceLostError);
  await using revived = new LiveProject(engine, () => undefined);
  expect((await exported(revived.evaluator, recipe, files)).equals(before)).toBe(true);
});

test('a drag leaves no results behind, and its last is kept', async () => {
  const { recipe, files, id } = await projectOf(rows);
  await using live = new LiveProject(engine, () => undefined);
  const sizedAt = async (size, passing) => {
    live.request(changeGrid(recipe, id, { resolution: sized(size) }), files, { channels: false, passing });
    await live.settled();
    await engine.gpu.idle();
    return engine.memory.liveBytes;
  };
  await sizedAt(1, false);
  const dragged = [];
  for (const size of [0.5, 0.51, 0.52, 0.53, 0.54, 0.55, 0.56, 0.5]) dragged.push(await sizedAt(size, true));
  expect(Math.max(...dragged)).toBeLessThan(1.3 * dragged[0]);

  using voxelize = vi.spyOn(voxelizing, 'voxelize');
  for (const size of [0.5, 1, 0.5]) await sizedAt(size, false);
  expect(voxelize).not.toHaveBeenCalled();
});

test('only the channels that are asked for or needed follow the steps', async () => {
  const side = 5;
  const xyz = new Uint8Array(side ** 3 * 3).map((_, at) => Math.floor(at / 3 / side ** (at % 3)) % side);
  const properties = ['x', 'y', 'z'].map((axis) => `property uchar ${axis}\n`).join('');
  const header = `ply\nformat binary_little_endian 1.0\nelement vertex ${side ** 3}\n${properties}end_header\n`;
  const input = { name: 'block.ply', bytes: Buffer.concat([Buffer.from(header), xyz]) };
  const { recipe, files } = await importFiles(EMPTY_RECIPE, [input], { settings: { resolution: sized(1) } });
  await using live = new LiveProject(engine, () => undefined);
  const channelsAfter = async (op, carried) => {
    live.request(addStep(recipe, recipe.grids[0].id, createStep(op)), files, { carried });
    const [{ base, grid }] = (await live.settled()).evaluation.grids;
    return [base, grid].map(({ channels }) => channels.map(({ name }) => name).join());
  };
  expect(await channelsAfter('hollow', [])).toEqual(['count', '']);
  expect(await channelsAfter('hollow', ['count'])).toEqual(['count', 'count']);
  expect(await channelsAfter('leastPoints', [])).toEqual(['count', 'count']);
});
