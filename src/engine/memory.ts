import type { BudgetAllocator } from '../gpu/allocators';

/** Bytes of GPU memory in the engine's buffers. */
export class MemoryMeter {
  /** What the last build took at its peak, beyond what it kept. */
  scratchBytes = 0;
  private earlierPeak = 0;
  private running = 0;

  constructor(private readonly allocator: BudgetAllocator) {}

  get liveBytes(): number {
    return this.allocator.liveBytes;
  }

  get liveBuffers(): number {
    return this.allocator.allocations - this.allocator.frees;
  }

  get peakBytes(): number {
    return Math.max(this.earlierPeak, this.allocator.peakBytes);
  }

  get budgetBytes(): number {
    return this.allocator.budgetBytes;
  }

  /** Runs a build and notes its scratch. Builds that overlap are measured together. */
  async measure<Result>(build: () => Promise<Result>): Promise<Result> {
    if (this.running++ === 0) {
      this.earlierPeak = this.peakBytes;
      this.allocator.resetPeak();
    }
    try {
      const result = await build();
      this.scratchBytes = this.allocator.peakBytes - this.liveBytes;
      return result;
    } finally {
      this.running--;
    }
  }
}
