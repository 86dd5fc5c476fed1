/** Gives up waiting when `signal` aborts, and then disposes the result. */
export function unlessAborted<Value extends Disposable>(work: Promise<Value>, signal?: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal?.reason);
    signal?.addEventListener('abort', abort);
    work
      .then((value) => {
        if (signal?.aborted) value[Symbol.dispose]();
        signal?.throwIfAborted();
        resolve(value);
      })
      .catch(reject)
      .finally(() => signal?.removeEventListener('abort', abort));
  });
}
