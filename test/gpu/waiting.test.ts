import { afterEach, expect, test, vi } from 'vitest';
import { createLattice } from '../../src/model/lattice';
import { pointKernels, voxelize } from '../../src/ops/points/voxelize';
import { cloudOf, useGpu } from '../support/gpu';

const context = useGpu();
afterEach(() => vi.restoreAllMocks());

test('nothing is waited for after a readback, but a later write or command is', async () => {
  const { gpu } = context;
  const waits = vi.spyOn(Object.getPrototypeOf(gpu.device.queue), 'onSubmittedWorkDone');
  using buffer = gpu.zeroed(4);
  const counts = [];
  for (const act of [() => gpu.read(buffer), () => gpu.write(buffer, 0, Uint32Array.of(1)), () => gpu.clear(buffer)]) {
    await act();
    await gpu.idle();
    counts.push(waits.mock.calls.length);
  }
  expect(counts).toEqual([0, 1, 2]);
});

test('work that is recorded during a readback is still waited for', async () => {
  const { gpu } = context;
  using buffer = gpu.zeroed(4);
  const reading = gpu.read(buffer);
  gpu.clear(buffer);
  gpu.flush();
  await reading;
  expect(gpu.isIdle).toBe(false);
  await gpu.idle();
  expect(gpu.isIdle).toBe(true);
});

test('the kernels that are compiled ahead are the ones that points then use', async () => {
  const { gpu } = context;
  await gpu.compileAhead(pointKernels('f64'));
  const compiles = vi.spyOn(Object.getPrototypeOf(gpu.device), 'createComputePipeline');
  using cloud = await cloudOf(gpu, [[20, 20, 20]]);
  using grid = await voxelize(gpu, cloud, createLattice(1));
  expect(grid.voxelCount).toBe(1);
  const labels = compiles.mock.calls.map(([{ label }]) => label);
  expect(labels).toContain('measure.measureLowers');
  expect(labels.filter((label) => /markPoints/.test(label))).toEqual([]);
});
