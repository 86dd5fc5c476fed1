/**
 * Runs in the page before its scripts, and takes away what Safari lacks. `Symbol.dispose` cannot be deleted, so the
 * page gets a `Symbol` without it.
 */
export function likeSafari() {
  const native = Symbol;
  const lacking = (description) => native(description);
  const { dispose, asyncDispose, name, length, ...rest } = Object.getOwnPropertyDescriptors(native);
  globalThis.Symbol = Object.defineProperties(lacking, rest);
  for (const name of ['DisposableStack', 'AsyncDisposableStack', 'SuppressedError'])
    Reflect.deleteProperty(globalThis, name);
  for (const name of [native.asyncIterator, 'values']) Reflect.deleteProperty(ReadableStream.prototype, name);
  for (const { prototype } of [ServiceWorker, Worker, MessagePort]) {
    const post = prototype.postMessage;
    prototype.postMessage = function (message, transfer) {
      if ([transfer?.transfer ?? transfer].flat().some((item) => item instanceof ReadableStream))
        throw new DOMException('The object can not be cloned.', 'DataCloneError');
      return post.call(this, message, transfer);
    };
  }
}
