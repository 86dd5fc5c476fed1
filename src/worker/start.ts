import address from './main?worker&url';

/** The worker, once it listens. The page runs this ahead of its other scripts, so that the two load side by side. */
export const started = new Promise<Worker>((resolve, reject) => {
  const worker = new Worker(address, { type: 'module', name: 'engine' });
  worker.addEventListener('message', () => resolve(worker), { once: true });
  worker.addEventListener('error', ({ message }) => reject(new Error(message || 'The engine could not be loaded.')));
});
