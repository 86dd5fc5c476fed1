/** For about a frame, the next question follows each answer at once. */
const EAGER_MS = 20;
const POLLING_MS = 100;

/**
 * Waits for the GPU. Left alone, browsers look for finished work on a timer, Firefox only every 100 ms. They also look
 * at each submission, so this sends empty ones meanwhile, less and less often.
 */
export function hastened<T>(device: GPUDevice, work: Promise<T>): Promise<T> {
  const began = performance.now();
  let isWaiting = true;
  async function prod(): Promise<void> {
    for (let waited = 0; isWaiting && waited < 10 * POLLING_MS; waited = performance.now() - began) {
      device.queue.submit([]);
      if (waited < EAGER_MS) {
        // The shortest round trip that there is: a timer would take a millisecond or more.
        device.pushErrorScope('internal');
        await Promise.allSettled([device.popErrorScope()]);
      } else {
        await new Promise((resolve) => setTimeout(resolve, waited / 10));
      }
    }
  }
  void prod();
  return work.finally(() => (isWaiting = false));
}
