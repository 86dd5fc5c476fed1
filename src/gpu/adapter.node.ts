import { constants } from 'node:os';
import { dirname, join } from 'node:path';
import { findSoftwareDriver } from './chromium.node';

const RTLD_NODELETE = 0x1000;

// Dawn crashes the process if its instance is garbage-collected.
let instance: GPU | undefined;

/** Lists Chromium's software driver beside the real ones. Dawn picks it only where there is no GPU. */
function offerSoftwareDriver(): void {
  const driver = findSoftwareDriver();
  if (!driver) return;
  process.env.VK_ADD_DRIVER_FILES ??= driver;
  // Mesa's software driver and device chooser would only add noise on stderr.
  process.env.VK_LOADER_DRIVERS_DISABLE ??= '*lvp*';
  process.env.NODEVICE_SELECT ??= '1';
  try {
    // A machine with no GPU often has no Vulkan loader either. Dawn finds Chromium's by name once it is in memory.
    process.dlopen(
      { exports: {} },
      join(dirname(driver), 'libvulkan.so.1'),
      constants.dlopen.RTLD_LAZY | RTLD_NODELETE,
    );
  } catch {
    // Node objects that the library is not an addon, but it stays loaded.
  }
}

export async function requestAdapter(): Promise<GPUAdapter | null> {
  if (!instance) {
    if (process.platform === 'linux') offerSoftwareDriver();
    const { create, globals } = await import('webgpu');
    Object.assign(globalThis, globals);
    instance ??= create(process.env.VOXLEAF_DAWN_FLAGS?.split(' ') ?? []);
  }
  return instance.requestAdapter({ powerPreference: 'high-performance' });
}
