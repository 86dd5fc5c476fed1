import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';

export function truncated(what: string): InputError {
  return new InputError(`is cut short or damaged: it ends before the end of ${what}`);
}

/** Checks a range that a header claims, before anything is allocated for it. */
export function requireRange(source: ByteSource, offset: number, length: number, what: string): void {
  if (!(offset >= 0 && length >= 0 && offset + length <= source.size)) throw truncated(what);
}

export async function readExactly(source: ByteSource, offset: number, length: number, what: string) {
  requireRange(source, offset, length, what);
  return source.read(offset, length);
}

export function readUpTo(source: ByteSource, offset: number, length: number): Promise<Uint8Array> {
  return source.read(offset, Math.min(length, source.size - offset));
}

const singleByte = new TextDecoder('latin1');

/** One character a byte, so that a position in the text is a position in the file. */
export function byteText(bytes: Uint8Array): string {
  return singleByte.decode(bytes);
}
