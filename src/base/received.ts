import { freeNow } from '#pages';

const received = new WeakSet<ArrayBufferLike>();

/** Notes a buffer that another thread has handed over, and that is therefore no part of a user's data or of a cache. */
export function noteReceived(buffer: ArrayBuffer): void {
  received.add(buffer);
}

/**
 * For the last reader of an array: frees it if it is the whole of such a buffer. Left to the collector, every 64 MB of
 * them stop the thread for a full collection, which is half the time of converting a large file.
 */
export function doneWith(array: ArrayBufferView | undefined): void {
  if (array && array.byteLength === array.buffer.byteLength && received.delete(array.buffer))
    freeNow(array.buffer as ArrayBuffer);
}
