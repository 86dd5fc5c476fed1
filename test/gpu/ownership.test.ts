import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { dispose } from '../../src/base/disposable';
import { indexImage } from '../../src/formats/nvdb/image/index-image';
import { pointGridImage } from '../../src/formats/nvdb/point-grid/image';
import { DirectAllocator } from '../../src/gpu/allocators';
import { openGpu } from '../../src/gpu/open';
import { createLattice } from '../../src/model/lattice';
import { gridFromVoxels } from '../../src/ops/points/from-voxels';
import { useGpu } from '../support/gpu';
import { dilate, dual } from '../support/operations';
import { bytesOf } from '../support/points';
import { createInputs, operations, strideOf } from './operations';

const context = useGpu();
afterEach(() => vi.restoreAllMocks());

async function liveBuffers() {
  await context.gpu.device.queue.onSubmittedWorkDone();
  context.gpu.flush();
  return context.memory.allocations - context.memory.frees;
}

/** Runs `attempt` once for each call that it makes to these methods, with `interfere` around that one call. Counts the attempts that this ended. */
async function atEveryCall(target, methods, interfere, attempt, stride) {
  const baseline = await liveBuffers();
  let ended = 0;
  for (let chosen = 0, calls = Infinity; chosen < calls; chosen += stride) {
    calls = 0;
    for (const method of methods) {
      const original = target[method].bind(target);
      vi.spyOn(target, method).mockImplementation((...parameters) =>
        interfere(calls++ === chosen, () => original(...parameters)),
      );
    }
    const outcome = await attempt().then(
      () => 'finished',
      (error) => error.message,
    );
    vi.restoreAllMocks();
    expect(await liveBuffers(), `buffers live after call ${chosen}`).toBe(baseline);
    expect(outcome).toMatch(/^(finished|injected)$/);
    if (outcome === 'finished') continue;
    ended++;
    calls = Infinity;
  }
  return ended;
}

const WAITS = ['read', 'readInto', 'idle', 'upload'];

describe.each(Object.entries(operations))('%s', (label, operation) => {
  test('frees everything when any allocation or wait fails, or when it is cancelled at any wait', async () => {
    const { gpu } = context;
    using inputs = await createInputs(gpu);
    const fail = () => {
      throw new Error('injected');
    };
    const stride = strideOf(label);
    const run = () => operation(gpu, inputs, { discards: true });
    expect(await atEveryCall(gpu, ['allocate'], (now, call) => (now ? fail() : call()), run, stride)).toBeGreaterThan(
      0,
    );
    expect(
      await atEveryCall(gpu, WAITS, (now, call) => (now ? call().then(fail) : call()), run, stride),
    ).toBeGreaterThan(0);

    let controller;
    const abort = () => controller.abort(new Error('injected'));
    const cancelled = await atEveryCall(
      gpu,
      WAITS,
      (now, call) => (now ? call().finally(abort) : call()),
      () => operation(gpu, inputs, { discards: true, signal: (controller = new AbortController()).signal }),
      stride,
    );
    expect(cancelled > 0).toBe(!['index', 'mask', 'value grid', 'default size', 'channels', 'scale'].includes(label));
  });
});

test('garbage in the pool, other builds at once and inputs disposed in mid-flight change no byte', async () => {
  const { gpu } = context;
  const all = Object.entries(operations);
  const wanted = [];
  // The same compiled kernels, over buffers that are new and so hold zeros.
  const direct = new DirectAllocator(gpu.device);
  const zeroed = vi.spyOn(gpu.allocator.inner, 'allocate').mockImplementation((size) => direct.allocate(size));
  {
    using inputs = await createInputs(gpu);
    for (const [, operation] of all) wanted.push(await operation(gpu, inputs, {}));
  }
  expect(zeroed).toHaveBeenCalled();
  vi.restoreAllMocks();

  const inputs = await createInputs(gpu);
  const running = all.map(([, operation]) => operation(gpu, inputs, {}));
  dispose(inputs);
  const results = await Promise.allSettled(running);
  const differing = all.map(([label], i) =>
    results[i].value?.equals(wanted[i]) ? [] : `${label} ${results[i].reason ?? ''}`,
  );
  expect(differing.flat()).toEqual([]);
});

test('a submission for every few workgroups changes no byte', async () => {
  const { gpu } = context;
  using inputs = await createInputs(gpu);
  const budget = gpu.commands.stepsPerSubmission;
  onTestFinished(() => void (gpu.commands.stepsPerSubmission = budget));
  for (const [label, operation] of Object.entries(operations)) {
    gpu.commands.stepsPerSubmission = budget;
    const wanted = await operation(gpu, inputs, {});
    gpu.commands.stepsPerSubmission = 3000;
    expect(wanted.equals(await operation(gpu, inputs, {})), label).toBe(true);
  }
});

test('an image that is disposed while it is read back gives the right bytes', async () => {
  const { gpu } = context;
  using inputs = await createInputs(gpu);
  const make = () => pointGridImage(gpu, inputs.grid, inputs.cloud, { name: '' });
  const wanted = await bytesOf(make());
  const image = await make();
  const reading = image.read(0, image.size);
  dispose(image);
  // This takes over the freed buffers, and the pool fills them with garbage.
  await bytesOf(make());
  expect(wanted.equals(await reading)).toBe(true);
});

test('closing the GPU lets a pending readback finish', async () => {
  const open = await openGpu({ limits: 'default' });
  const buffer = open.gpu.holding(Uint32Array.of(1, 2, 3));
  const reading = open.gpu.read(buffer);
  dispose(buffer);
  await open[Symbol.asyncDispose]();
  expect([...new Uint32Array(await reading)]).toEqual([1, 2, 3]);
});

test.each([
  ['dual', (gpu, grid) => dual(gpu, grid)],
  ['pad', (gpu, grid) => dilate(gpu, grid, { min: -2, max: 2 })],
])('%s of a solid cube peaks under 2 bytes of scratch a voxel', async (_, operation) => {
  const { gpu, memory } = context;
  const side = 96;
  const ijk = new Int32Array(3 * side ** 3).map((_, at) => (Math.floor(at / 3 / side ** (at % 3)) % side) + 3);
  using cube = await gridFromVoxels(gpu, ijk, createLattice(1));
  await gpu.idle();
  const before = memory.liveBytes;
  memory.resetPeak();
  using result = await operation(gpu, cube);
  using image = indexImage(gpu, result, { name: '' });
  expect([97 ** 3, 100 ** 3]).toContain(image.description.voxels);
  // The result counts too, which makes the bound stricter.
  expect((memory.peakBytes - before) / cube.voxelCount).toBeLessThan(2);
});
