import type { ByteSource } from '../../base/bytes';
import { readAhead } from '../../base/read-ahead';

export const WINDOW_BYTES = 16 * 2 ** 20;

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
