import { type Allocator, BudgetAllocator, DirectAllocator, largestBinding, PoolingAllocator } from './allocators';
import { type DeviceOptions, requestDevice } from './device';
import { Gpu } from './gpu';

export interface GpuOptions extends DeviceOptions {
  /** A device to share with other code. It is left open afterwards. */
  readonly device?: GPUDevice;
  /** The default is a pool. */
  readonly allocator?: (device: GPUDevice) => Allocator;
  /** The most bytes that may be live at once. WebGPU does not tell how much memory a GPU has. */
  readonly memoryBudget?: number;
}

export interface OpenGpu extends AsyncDisposable {
  readonly gpu: Gpu;
  /** Counts every buffer of `gpu`. */
  readonly memory: BudgetAllocator;
}

export async function openGpu(options: GpuOptions = {}): Promise<OpenGpu> {
  const device = options.device ?? (await requestDevice(options));
  const allocator =
    options.allocator?.(device) ??
    new PoolingAllocator(new DirectAllocator(device), undefined, largestBinding(device) / 2);
  const memory = new BudgetAllocator(allocator, options.memoryBudget ?? Infinity);
  const gpu = new Gpu(device, memory);
  return {
    gpu,
    memory,
    async [Symbol.asyncDispose]() {
      // Whoever waits on queued work gets its result or its error; closing has nothing to add.
      await Promise.allSettled([gpu.idle()]);
      gpu[Symbol.dispose]();
      if (!options.device) device.destroy();
    },
  };
}
