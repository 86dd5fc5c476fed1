import { dispose } from '../base/disposable';
import { type Allocation, OwnedBuffer } from './buffer';
import type { Gpu } from './gpu';

function release({ slice, usedIn }: Allocation): void {
  if (slice) slice.whole.allocation.usedIn = Math.max(slice.whole.allocation.usedIn, usedIn);
  dispose(slice?.whole);
}

/**
 * Part of a finished buffer, to be read like any other. It costs no allocation, and keeps the whole buffer alive.
 * @param offset A multiple of 256.
 */
export function sliceOf(gpu: Gpu, buffer: OwnedBuffer, offset: number, size: number): OwnedBuffer {
  const slice = { whole: buffer.share(), offset };
  const { raw, allocatedIn } = buffer.allocation;
  return new OwnedBuffer(
    { id: gpu.commands.idOf(slice), raw, slice, allocatedIn, usedIn: 0, handles: 0, release },
    size,
  );
}
