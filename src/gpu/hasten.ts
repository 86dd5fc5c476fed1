const FIRST_WAIT_MS = 2;
const POLLING_MS = 100;

/**
 * Waits for the GPU. Firefox looks for finished work only every 100 ms and at each submission, so this submits nothing
 * meanwhile, less and less often.
 */
export function hastened<T>({ queue }: GPUDevice, work: Promise<T>): Promise<T> {
  const prod = (wait: number) => {
    queue.submit([]);
    if (wait < POLLING_MS) timer = setTimeout(prod, wait, wait * 1.1);
  };
  let timer = setTimeout(prod, FIRST_WAIT_MS, FIRST_WAIT_MS);
  return work.finally(() => clearTimeout(timer));
}
