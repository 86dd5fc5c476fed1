import type { BudgetAllocator } from './allocators';
import { Gpu } from './gpu';
import type { Kernel } from './kernel';

/**
 * Finds the kernels that some work needs by doing it, and compiles them for another `Gpu`. Compiling at a dispatch would
 * hold up the device's queue, so the work fails there instead, and is done again when the kernel is ready.
 */
export class Understudy extends Gpu {
  private readonly wanted = new Set<Kernel>();

  constructor({ device, kernels }: Gpu, allocator: BudgetAllocator) {
    super(device, allocator, kernels);
  }

  override run: Gpu['run'] = (shader, entry, groups, resources, constants = {}) => {
    const kernel = this.kernels.get(shader, entry, constants);
    if (kernel.isCompiled) return super.run(shader, entry, groups, resources, constants);
    this.wanted.add(kernel);
    throw new Error(`${kernel.label} is not compiled yet`);
  };

  /** Repeats `work` until it lacks no kernel, and then ends as it does. */
  async rehearse(work: () => Promise<unknown>): Promise<void> {
    for (;;) {
      const [outcome] = await Promise.allSettled([work()]);
      const wanted = [...this.wanted];
      this.wanted.clear();
      await Promise.all(wanted.map((kernel) => kernel.compileAhead()));
      if (wanted.length > 0) continue;
      if (outcome.status === 'rejected') throw outcome.reason;
      return;
    }
  }
}
