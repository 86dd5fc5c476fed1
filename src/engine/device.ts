import type { Gpu } from '../gpu/gpu';
import { type GpuOptions, openGpu } from '../gpu/open';
import { MemoryMeter } from './memory';

/** The part of an engine that a recipe needs. */
export interface Device {
  readonly gpu: Gpu;
  readonly memory: MemoryMeter;
}

export async function openDevice(options?: GpuOptions): Promise<Device & AsyncDisposable> {
  const opened = await openGpu(options);
  return { ...opened, memory: new MemoryMeter(opened.memory) };
}

/** What the GPU is taken to hold. WebGPU does not tell, but GPUs that allow large buffers have room for several. */
export function capacityOf({ gpu, memory }: Device): number {
  return Number.isFinite(memory.budgetBytes) ? memory.budgetBytes : Math.max(2 ** 31, 4 * gpu.maxBufferBytes);
}
