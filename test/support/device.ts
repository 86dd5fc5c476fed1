import { requestDevice } from '../../src/gpu/device';
import { dirtyAllocator } from './dirty-allocator';

let device;
// Dawn compiles a pipeline only if the device has no equal one alive, and compiling is most of what a test costs.
const opened = [];

/**
 * Calls `openGpu` or `createEngine` on the one device of this worker, which has WebGPU's default limits and no optional
 * features. A test that loses or alters a device must open its own.
 */
export async function onSharedDevice(open, options) {
  device ??= await requestDevice({ limits: 'default' });
  opened.push(await open({ device, allocator: dirtyAllocator, ...options }));
  return opened.at(-1);
}
