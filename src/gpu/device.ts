import { requestAdapter } from '#adapter';
import { InputError } from '../base/errors';

export class NoGpuError extends InputError {
  override name = 'NoGpuError';
}

export interface DeviceOptions {
  /** `default` keeps to the limits that every WebGPU device has, with no optional features. */
  readonly limits?: 'adapter' | 'default';
}

export async function requestDevice({ limits = 'adapter' }: DeviceOptions = {}): Promise<GPUDevice> {
  const adapter = await requestAdapter();
  if (!adapter) {
    throw new NoGpuError('No WebGPU adapter was found. Install a GPU driver, or Chromium for its software driver.');
  }
  if (limits === 'default') return adapter.requestDevice();
  const { maxBufferSize, maxStorageBufferBindingSize, maxStorageBuffersPerShaderStage } = adapter.limits;
  return adapter.requestDevice({
    requiredLimits: { maxBufferSize, maxStorageBufferBindingSize, maxStorageBuffersPerShaderStage },
    requiredFeatures: adapter.features.has('timestamp-query') ? ['timestamp-query'] : [],
  });
}

export function describeDevice({ adapterInfo }: GPUDevice): string {
  const { vendor, architecture, device, description } = adapterInfo;
  return [vendor, device || architecture].filter(Boolean).join(' ') || description || 'unknown GPU';
}

/** Whether the processor does the GPU's work. */
export function isSoftware({ adapterInfo: { isFallbackAdapter, architecture, description } }: GPUDevice): boolean {
  return isFallbackAdapter || /swiftshader|llvmpipe|warp/i.test(`${architecture} ${description}`);
}
