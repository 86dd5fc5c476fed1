import { expect, test } from 'vitest';
import { CapacityError } from '../../src/base/errors';
import { DirectAllocator, PoolingAllocator } from '../../src/gpu/allocators';
import { DeviceLostError } from '../../src/gpu/faults';
import { openGpu } from '../../src/gpu/open';
import { createLattice } from '../../src/model/lattice';
import { voxelize } from '../../src/ops/points/voxelize';
import { cloudOf } from '../support/gpu';

const points = [
  [0, 0, 0],
  [9, 9, 9],
];

async function voxelCount(gpu) {
  using cloud = await cloudOf(gpu, points);
  using grid = await voxelize(gpu, cloud, createLattice(1));
  return grid.voxelCount;
}

test('a lost device fails pending and later work by name, and frees everything', async () => {
  await using open = await openGpu({ limits: 'default' });
  const { gpu, memory } = open;
  {
    using cloud = await cloudOf(gpu, points);
    const building = voxelize(gpu, cloud, createLattice(1));
    gpu.device.destroy();
    await expect(building).rejects.toThrow(DeviceLostError);
  }
  await expect(voxelCount(gpu)).rejects.toThrow(DeviceLostError);
  await expect(gpu.idle()).rejects.toThrow(/GPU device was lost/);
  expect(memory.liveBytes).toBe(0);
});

test('running out of memory fails that build by name, and the next one works', async () => {
  let untilFailure = Infinity;
  const allocator = (device) => {
    const direct = new DirectAllocator(device);
    return new PoolingAllocator({
      allocate(size) {
        const buffer = direct.allocate(size);
        if (untilFailure-- !== 0) return buffer;
        // As WebGPU does it: the call gives a buffer that cannot be used, and the error comes as an event.
        buffer.destroy();
        const error = Object.create(GPUOutOfMemoryError.prototype);
        onError({ error, preventDefault() {} });
        return buffer;
      },
      free: (buffer) => direct.free(buffer),
      trim() {},
    });
  };
  await using first = await openGpu({ limits: 'default' });
  const { device } = first.gpu;
  let onError;
  const listen = device.addEventListener.bind(device);
  Object.defineProperty(device, 'addEventListener', { value: (type, listener) => listen(type, (onError = listener)) });
  await using open = await openGpu({ device, allocator });
  const { gpu, memory } = open;
  for (let chosen = 0; ; chosen++) {
    memory.trim();
    untilFailure = chosen;
    const outcome = await voxelCount(gpu).catch((error) => error);
    if (untilFailure >= 0) break;
    expect(outcome, `allocation ${chosen}`).toEqual(new CapacityError('The GPU ran out of memory.'));
    expect(await voxelCount(gpu), `after allocation ${chosen}`).toBe(2);
    await gpu.idle();
    expect(memory.liveBytes).toBe(0);
  }
});

test('a buffer larger than the GPU allows is refused before it is made', async () => {
  await using open = await openGpu({ limits: 'default' });
  expect(() => open.gpu.allocate(2 ** 40)).toThrow('This needs a buffer of 1.0 TiB, and this GPU allows 128 MiB.');
  expect(open.memory.allocations).toBe(0);
});
