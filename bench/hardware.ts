import { isSoftware } from '../src/gpu/device';
import type { Gpu } from '../src/gpu/gpu';
import shader from './hardware.wgsl';
import { median } from './measure';

const RAMP_MS = 2000;

async function timed(gpu: Gpu, record: () => void): Promise<number> {
  const start = performance.now();
  record();
  await gpu.idle();
  return performance.now() - start;
}

/**
 * A driver holds a GPU at full clocks for CUDA, but lets them fall to a third while a graphics API leaves it mostly
 * idle. The function that this returns keeps the GPU busy until it is as fast as it has been.
 */
export async function clockRaiser(gpu: Gpu): Promise<() => Promise<void>> {
  if (isSoftware(gpu.device)) return async () => {};
  let best = Infinity;
  const spinUntil = async (isFast: (ms: number) => boolean) => {
    using copied = gpu.allocate(16);
    for (const start = performance.now(); performance.now() - start < RAMP_MS;) {
      const ms = await timed(gpu, () => gpu.forEach(shader, 'spin', 2 ** 20, { copied }));
      best = Math.min(best, ms);
      if (isFast(ms)) return;
    }
  };
  await spinUntil(() => false);
  return () => spinUntil((ms) => ms < best * 1.1);
}

/** Bytes read and written a millisecond by a large copy: the ceiling for kernels that are bound by memory. */
export async function copyBandwidth(gpu: Gpu): Promise<number> {
  const bytes = 2 ** Math.floor(Math.log2(isSoftware(gpu.device) ? 2 ** 24 : gpu.maxBufferBytes));
  using source = gpu.zeroed(bytes);
  using copied = gpu.allocate(bytes);
  const copies = 8;
  const record = () => {
    for (let copy = 0; copy < copies; copy++) gpu.forEach(shader, 'copy', bytes / 16, { source, copied });
  };
  const times = [];
  for (let run = 0; run < 5; run++) times.push(await timed(gpu, record));
  return (2 * bytes * copies) / median(times);
}
