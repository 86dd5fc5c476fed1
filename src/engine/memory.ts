import type { BudgetAllocator } from '../gpu/allocators';
import { guessedCapacity, hasFreeMemory } from '../gpu/capacity';

/** Bytes of GPU memory in the engine's buffers. */
export class MemoryMeter {
  /** What the last build took at its peak, beyond what it kept. */
  scratchBytes = 0;
  /** What the engine plans to use at most: the budget if there is one, and else what the GPU is known or taken to hold. */
  capacityBytes: number;
  private earlierPeak = 0;
  private running = 0;

  constructor(
    private readonly allocator: BudgetAllocator,
    private readonly device: GPUDevice,
  ) {
    this.capacityBytes = Number.isFinite(allocator.budgetBytes) ? allocator.budgetBytes : guessedCapacity(device);
  }

  /** Whether the engine may use this much in all. Without a budget, it asks the GPU for more than was guessed. */
  async allows(bytes: number): Promise<boolean> {
    if (bytes <= this.capacityBytes) return true;
    if (Number.isFinite(this.budgetBytes) || !(await hasFreeMemory(this.device, bytes - this.liveBytes))) return false;
    this.capacityBytes = Math.max(this.capacityBytes, bytes);
    return true;
  }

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
