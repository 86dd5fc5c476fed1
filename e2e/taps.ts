/**
 * Runs before the scripts of the page and of its workers, so that a test can watch and disturb the real GPU and readers
 * in the engine's worker, and storage in the page.
 */
export function installTaps() {
  const taps = {
    device: undefined,
    validationErrors: [],
    /** Creating a larger buffer reports that the GPU is out of memory. */
    largestBuffer: Infinity,
    /** While this is a list, readbacks wait in it. */
    heldReads: undefined,
    /** How many more tasks the readers' workers get. The others wait. */
    tasksAllowed: Infinity,
    heldTasks: [],
    crashesWorkers: false,
    /** The names of the IndexedDB stores that have no room. */
    fullStores: [],
    /** The name of the store of each write. */
    writtenStores: [],
    release() {
      const held = [...(taps.heldReads ?? []), ...taps.heldTasks];
      Object.assign(taps, { heldReads: undefined, heldTasks: [], tasksAllowed: Infinity });
      for (const resume of held) resume();
    },
  };
  Object.assign(globalThis, { taps });

  function wrap(owner, name, around) {
    const original = owner[name];
    owner[name] = function (...args) {
      return around(() => original.apply(this, args), this, ...args);
    };
  }

  wrap(GPUAdapter.prototype, 'requestDevice', async (request) => {
    taps.device = await request();
    taps.device.addEventListener('uncapturederror', ({ error }) => {
      if (!(error instanceof GPUOutOfMemoryError)) taps.validationErrors.push(error.message);
    });
    return taps.device;
  });
  wrap(GPUDevice.prototype, 'popErrorScope', async (pop) => {
    const error = await pop();
    if (error instanceof GPUValidationError) taps.validationErrors.push(error.message);
    return error;
  });
  wrap(GPUDevice.prototype, 'createBuffer', (create, device, { size }) => {
    if (size > taps.largestBuffer) {
      const error = new GPUOutOfMemoryError('Out of memory');
      queueMicrotask(() => device.dispatchEvent(new GPUUncapturedErrorEvent('uncapturederror', { error })));
    }
    return create();
  });
  wrap(GPUBuffer.prototype, 'mapAsync', async (map, _, mode) => {
    await map();
    if (mode === GPUMapMode.READ && taps.heldReads) await new Promise((resume) => taps.heldReads.push(resume));
  });
  wrap(IDBObjectStore.prototype, 'put', (put, store) => {
    if (taps.fullStores.includes(store.name)) throw new DOMException('', 'QuotaExceededError');
    taps.writtenStores.push(store.name);
    return put();
  });
  wrap(Worker.prototype, 'postMessage', (post, worker) => {
    if (taps.crashesWorkers) setTimeout(() => worker.dispatchEvent(new ErrorEvent('error', { message: 'Killed' })));
    else if (taps.tasksAllowed-- > 0) post();
    else taps.heldTasks.push(post);
  });
}
