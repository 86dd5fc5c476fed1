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
  return { ...opened, memory: new MemoryMeter(opened.memory, opened.gpu.device) };
}
