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

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export function getUint64(view: DataView, offset: number): number {
  return Number(view.getBigUint64(offset, true));
}

const singleByte = new TextDecoder('latin1');

/** One character a byte, so that a position in the text is a position in the file. */
export function byteText(bytes: Uint8Array): string {
  return singleByte.decode(bytes);
}

export function concatBytes(parts: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}
