import type { FileScalar } from './volume';

/** The value's bytes as both formats store them. */
export function valueBytesOf(scalar: FileScalar, words: Uint32Array): Uint8Array {
  if (scalar === 'bool' || scalar === 'mask') return Uint8Array.of(Number(words[0] !== 0));
  const Narrow = scalar === 'u8' ? Uint8Array : scalar === 'i16' ? Uint16Array : Uint32Array;
  return new Uint8Array(Narrow.from(words).buffer);
}
