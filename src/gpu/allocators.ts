import { CapacityError } from '../base/errors';
import { formatBytes } from '../base/format';

/** What the engine says besides a size. An allocator may ignore it, and one that wraps another passes it on. */
export interface AllocationHints {
  /** The buffer is one of a drag's, whose sizes keep changing, so a loose fit is better than a new buffer. */
  readonly isPassing?: boolean;
  /** Runs the creation of a buffer so that the engine hears if memory runs out. */
  readonly watch?: (create: () => GPUBuffer) => GPUBuffer;
}

/** Where GPU buffers come from. The engine frees a buffer only after all work that uses it has been submitted. */
export interface Allocator {
  /** A storage buffer of at least `size` bytes that can be copied to and from. Its contents may be anything. */
  allocate(size: number, hints?: AllocationHints): GPUBuffer;
  free(buffer: GPUBuffer): void;
  /** Lets go of any buffers kept for reuse. */
  trim(): void;
}

export function largestBinding(device: GPUDevice): number {
  const { maxStorageBufferBindingSize, maxBufferSize } = device.limits;
  // Drivers index a buffer with signed 32-bit byte offsets.
  return Math.floor(Math.min(maxStorageBufferBindingSize, maxBufferSize, 2 ** 31 - 1) / 256) * 256;
}

const sizes = new WeakMap<GPUBuffer, number>();

/** Reading `size` calls into native code, which adds up to a tenth of a small build. */
export function sizeOfBuffer(buffer: GPUBuffer): number {
  let size = sizes.get(buffer);
  if (size === undefined) sizes.set(buffer, (size = buffer.size));
  return size;
}

/** Creates and destroys a buffer for each request. */
export class DirectAllocator implements Allocator {
  constructor(private readonly device: GPUDevice) {}

  allocate(size: number, { watch }: AllocationHints = {}): GPUBuffer {
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    const create = () => this.device.createBuffer({ size, usage });
    return watch ? watch(create) : create();
  }

  free(buffer: GPUBuffer): void {
    buffer.destroy();
  }

  trim(): void {}
}

/** The most by which a pooled buffer exceeds the request. */
const SLACK = 1.25;
const PASSING_SLACK = 8;
/** What a drag's new buffer gets to grow into. */
const HEADROOM = 1.5;

/** Keeps freed buffers for reuse, because creating one costs more than most builds. */
export class PoolingAllocator implements Allocator {
  /** Least recently freed first. */
  private readonly idle: { buffer: GPUBuffer; size: number }[] = [];
  retainedBytes = 0;

  /** @param maxRoomyBytes Up to this size, a drag's new buffer gets room to grow. */
  constructor(
    private readonly inner: Allocator,
    private readonly maxRetainedBytes = 2 ** 30,
    private readonly maxRoomyBytes = 0,
  ) {}

  allocate(size: number, hints: AllocationHints = {}): GPUBuffer {
    let best = -1;
    let bestSize = size * (hints.isPassing ? PASSING_SLACK : SLACK) + 1;
    // The most recently freed of equals, so that a repeated build gets the same buffers and their bind groups.
    for (let index = this.idle.length - 1; index >= 0 && bestSize > size; index--) {
      const held = this.idle[index].size;
      if (held < size || held >= bestSize) continue;
      best = index;
      bestSize = held;
    }
    if (best >= 0) return this.take(best);
    const roomy = Math.floor((size * HEADROOM) / 256) * 256;
    try {
      return this.inner.allocate(hints.isPassing && roomy <= this.maxRoomyBytes ? Math.max(roomy, size) : size, hints);
    } catch (error) {
      if (!(error instanceof CapacityError) || this.idle.length === 0) throw error;
      this.trim();
      return this.inner.allocate(size, hints);
    }
  }

  free(buffer: GPUBuffer): void {
    const size = sizeOfBuffer(buffer);
    this.idle.push({ buffer, size });
    this.retainedBytes += size;
    while (this.retainedBytes > this.maxRetainedBytes || this.idle.length > 256) this.inner.free(this.take(0));
  }

  trim(): void {
    while (this.idle.length > 0) this.inner.free(this.take(0));
    this.inner.trim();
  }

  private take(index: number): GPUBuffer {
    const { buffer, size } = this.idle.splice(index, 1)[0];
    this.retainedBytes -= size;
    return buffer;
  }
}

/** Accounts for what passes through to another allocator. */
export class CountingAllocator implements Allocator {
  allocations = 0;
  frees = 0;
  liveBytes = 0;
  peakBytes = 0;

  constructor(private readonly inner: Allocator) {}

  allocate(size: number, hints?: AllocationHints): GPUBuffer {
    const buffer = this.inner.allocate(size, hints);
    this.allocations++;
    this.liveBytes += sizeOfBuffer(buffer);
    this.peakBytes = Math.max(this.peakBytes, this.liveBytes);
    return buffer;
  }

  free(buffer: GPUBuffer): void {
    this.frees++;
    this.liveBytes -= sizeOfBuffer(buffer);
    this.inner.free(buffer);
  }

  trim(): void {
    this.inner.trim();
  }

  /** Starts a new measurement of `peakBytes`. */
  resetPeak(): void {
    this.peakBytes = this.liveBytes;
  }
}

/** Refuses a request that would take the live total past a budget. */
export class BudgetAllocator extends CountingAllocator {
  constructor(
    inner: Allocator,
    readonly budgetBytes: number,
  ) {
    super(inner);
  }

  override allocate(size: number, hints?: AllocationHints): GPUBuffer {
    const total = this.liveBytes + size;
    if (total > this.budgetBytes) {
      const message = `This needs ${formatBytes(total)} of GPU memory, and the budget is ${formatBytes(this.budgetBytes)}.`;
      throw new CapacityError(message, total / this.budgetBytes);
    }
    return super.allocate(size, hints);
  }
}
