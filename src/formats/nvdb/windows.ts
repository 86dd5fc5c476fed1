import type { ByteSource } from '../../base/bytes';

export const WINDOW_BYTES = 16 * 2 ** 20;

/** Yields `load` of each item in turn, with the next one already under way. */
export async function* readAhead<Item, Result>(
  items: Iterable<Item>,
  load: (item: Item) => Promise<Result>,
  signal?: AbortSignal,
): AsyncGenerator<Result> {
  let pending: Promise<Result> | undefined;
  try {
    for (const item of items) {
      const ready = pending && { result: await pending };
      signal?.throwIfAborted();
      pending = load(item);
      // A failure is reported when its turn comes, and must not count as unhandled before then.
      pending.catch(() => undefined);
      if (ready) yield ready.result;
    }
    if (pending) yield await pending;
  } finally {
    // The caller may free the source as soon as this returns.
    await Promise.allSettled([pending]);
  }
}

async function readPadded(source: ByteSource, offset: number, length: number): Promise<Uint8Array> {
  const stored = source.size - offset;
  if (stored >= length) return source.read(offset, length);
  const bytes = new Uint8Array(length);
  if (stored > 0) bytes.set(await source.read(offset, stored));
  return bytes;
}

/** The bytes from `start` to `end`, in order. Whatever lies past the end of the source is zero. */
export function windows(
  source: ByteSource,
  start: number,
  end: number,
  signal?: AbortSignal,
): AsyncGenerator<Uint8Array> {
  const offsets = Array.from({ length: Math.ceil((end - start) / WINDOW_BYTES) }, (_, i) => start + i * WINDOW_BYTES);
  return readAhead(offsets, (offset) => readPadded(source, offset, Math.min(WINDOW_BYTES, end - offset)), signal);
}
