import '../base/disposable';
import { largestBinding } from './allocators';

/** These makers' GPUs use the computer's own memory, which the rest of the computer needs too. */
const SHARES_MEMORY = /apple|intel|qualcomm|arm|imagination/i;
/** These have memory of their own, and say so when it is full. */
const HAS_OWN_MEMORY = /nvidia/i;

const LEAST_BYTES = 2 ** 31;
const MOST_SHARED_BYTES = 2 ** 32;
const PROBE_BYTES = 2 ** 30;

/** What a GPU is taken to hold. WebGPU does not tell, but GPUs that allow large buffers have room for several. */
export function guessedCapacity(device: GPUDevice): number {
  const guess = Math.max(LEAST_BYTES, 4 * largestBinding(device));
  return SHARES_MEMORY.test(device.adapterInfo.vendor) ? Math.min(guess, MOST_SHARED_BYTES) : guess;
}

/** Whether a GPU with memory of its own has this much free, found by allocating it for a moment. */
export async function hasFreeMemory(device: GPUDevice, bytes: number): Promise<boolean> {
  if (!HAS_OWN_MEMORY.test(device.adapterInfo.vendor)) return false;
  const size = Math.min(PROBE_BYTES, largestBinding(device));
  using stack = new DisposableStack();
  for (let found = 0; found < bytes; found += size) {
    device.pushErrorScope('out-of-memory');
    stack.adopt(device.createBuffer({ size, usage: GPUBufferUsage.STORAGE }), (buffer) => buffer.destroy());
    if (await device.popErrorScope()) return false;
  }
  return true;
}
