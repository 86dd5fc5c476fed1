/**
 * Runs before the scripts of the page and of its workers, and takes away what Safari lacks. `Symbol.dispose` cannot be
 * deleted, so each gets a `Symbol` without it.
 */
export function likeSafari() {
  const native = Symbol;
  const lacking = (description) => native(description);
  const { dispose, asyncDispose, name, length, ...rest } = Object.getOwnPropertyDescriptors(native);
  globalThis.Symbol = Object.defineProperties(lacking, rest);
  for (const name of ['DisposableStack', 'AsyncDisposableStack', 'SuppressedError'])
    Reflect.deleteProperty(globalThis, name);
  for (const name of [native.asyncIterator, 'values']) Reflect.deleteProperty(ReadableStream.prototype, name);
  const senders = [globalThis.ServiceWorker?.prototype, Worker.prototype, MessagePort.prototype, globalThis];
  for (const sender of senders.filter(Boolean)) {
    const post = sender.postMessage;
    sender.postMessage = function (message, transfer) {
      if ([transfer?.transfer ?? transfer].flat().some((item) => item instanceof ReadableStream))
        throw new DOMException('The object can not be cloned.', 'DataCloneError');
      return post.call(this, message, transfer);
    };
  }
}
