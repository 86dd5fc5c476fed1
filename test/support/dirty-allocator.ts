import { DirectAllocator, PoolingAllocator } from '../../src/gpu/allocators';

/** A pool whose buffers arrive full of garbage, so that a kernel that relies on zeroes fails. */
export function dirtyAllocator(device) {
  const pool = new PoolingAllocator(new DirectAllocator(device));
  const garbage = new Uint32Array(2 ** 18).map((_, index) => Math.imul(index + 1, 0x9e3779b1));
  return {
    allocate(size, hints) {
      const buffer = pool.allocate(size, hints);
      for (let at = 0; at < buffer.size; at += garbage.byteLength) {
        device.queue.writeBuffer(buffer, at, garbage.buffer, 0, Math.min(garbage.byteLength, buffer.size - at));
      }
      return buffer;
    },
    free: (buffer) => pool.free(buffer),
    trim: () => pool.trim(),
  };
}
