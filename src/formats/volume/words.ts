/** Values on their way from a file are words: 32-bit numbers as they are, narrower ones widened, and wider ones as two. */
import { asBytes, viewOf } from '../../base/binary';
import { CapacityError } from '../../base/errors';
import { formatCount } from '../../base/format';
import { lazyValue } from '../../base/lazy';
import type { StoredType } from '../../model/channel';
import { type LeafChannel, mapRows, type Rows } from '../../model/leaf-grid';
import { GET_SCALAR } from '../nvdb/binary';
import { type Scalar, SCALAR_BYTES, type ValueFormat } from '../nvdb/types';

/** Keeps an array under the 2 GiB at which browsers stop. */
export const MAX_WORDS = 500_000_000;

const SIGN_BIT = 1 << 31;

const STORED: Partial<Record<Scalar, StoredType>> = {
  u8: 'uint8',
  i8: 'int8',
  u16: 'uint16',
  i16: 'int16',
  f16: 'half',
  bf16: 'bfloat16',
  u64: 'uint64',
  i64: 'int64',
  f64: 'double',
};

export const isFloat = (scalar: Scalar) => scalar.includes('f');

export function wordsPerValue({ scalar, components }: ValueFormat): number {
  return SCALAR_BYTES[scalar] === 8 ? 2 * components : components;
}

export function allocateWords(length: number): Int32Array {
  if (length <= MAX_WORDS) return new Int32Array(length);
  const message = `the grid's values fill ${formatCount(length)} words of 32 bits or more; the limit for editing is ${formatCount(MAX_WORDS)}`;
  throw new CapacityError(message, length / MAX_WORDS);
}

/** The same bits as another type. */
export function recast<Result>(
  Type: { new (buffer: ArrayBufferLike, offset: number, length: number): Result; BYTES_PER_ELEMENT: number },
  array: ArrayBufferView,
): Result {
  const size = Type.BYTES_PER_ELEMENT;
  const { buffer, byteOffset } = array.byteOffset % size === 0 ? array : new Uint8Array(asBytes(array));
  return new Type(buffer, byteOffset, Math.floor(array.byteLength / size));
}

const halfTable = lazyValue(() => {
  const view = viewOf(Uint16Array.from({ length: 2 ** 16 }, (_, bits) => bits));
  return Float32Array.from({ length: 2 ** 16 }, (_, bits) => GET_SCALAR.f16(view, 2 * bits));
});

/** Half floats as the words of floats or doubles. */
export function wordsOfHalves(bytes: Uint8Array, scalar: Scalar): Int32Array {
  const table = halfTable();
  const numbers = new (scalar === 'f64' ? Float64Array : Float32Array)(bytes.length >> 1);
  for (let at = 0; at < numbers.length; at++) numbers[at] = table[bytes[2 * at] | (bytes[2 * at + 1] << 8)];
  return new Int32Array(numbers.buffer);
}

/** Little-endian numbers as words. The result may share their memory. */
export function wordsOf(bytes: Uint8Array, scalar: Scalar): Int32Array {
  switch (scalar) {
    case 'u8':
      return new Int32Array(bytes);
    case 'i8':
      return new Int32Array(recast(Int8Array, bytes));
    case 'u16':
      return new Int32Array(recast(Uint16Array, bytes));
    case 'i16':
      return new Int32Array(recast(Int16Array, bytes));
    case 'bf16':
      return wordsOf(bytes, 'u16').map((bits) => bits << 16);
    case 'f16':
      return wordsOfHalves(bytes, 'f32');
    default:
      return recast(Int32Array, bytes);
  }
}

/** Minus a value. */
export function negated(value: Int32Array, scalar: Scalar): Int32Array {
  const isWide = SCALAR_BYTES[scalar] === 8;
  if (isFloat(scalar)) return value.map((word, at) => (isWide && at % 2 === 0 ? word : word ^ SIGN_BIT));
  if (!isWide) return value.map((word) => -word);
  return new Int32Array(recast(BigInt64Array, value).map((number) => -number).buffer);
}

function fitsOneWord(words: Int32Array, scalar: Scalar): boolean {
  for (let at = 0; at < words.length; at += 2) {
    if (words[at + 1] !== (scalar === 'i64' ? words[at] >> 31 : 0)) return false;
  }
  return true;
}

function lowWords(words: Int32Array): Int32Array {
  const low = new Int32Array(words.length / 2);
  for (let at = 0; at < low.length; at++) low[at] = words[2 * at];
  return low;
}

function rounded(words: Int32Array, scalar: Scalar): Float32Array {
  if (scalar === 'f64') return new Float32Array(recast(Float64Array, words));
  const [view, get, floats] = [viewOf(words), GET_SCALAR[scalar], new Float32Array(words.length / 2)];
  for (let at = 0; at < floats.length; at++) floats[at] = get(view, 8 * at);
  return floats;
}

/** Numbers of 32 bits, with the originals beside them where those were wider and had to be rounded. */
export function channelOf(name: string, { scalar, components }: ValueFormat, words: Rows<Int32Array>): LeafChannel {
  const format = { name, components, ...(STORED[scalar] && { stored: STORED[scalar] }) };
  const isWide = SCALAR_BYTES[scalar] === 8;
  if (isWide && (scalar === 'f64' || !fitsOneWord(words.values, scalar) || !fitsOneWord(words.rest, scalar))) {
    const exact = mapRows(words, (part) => recast(Uint32Array, part));
    return { ...format, ...mapRows(words, (part) => rounded(part, scalar)), exact };
  }
  const typed = (part: Int32Array) => {
    if (isFloat(scalar)) return recast(Float32Array, part);
    return scalar.startsWith('u') ? recast(Uint32Array, part) : part;
  };
  return { ...format, ...mapRows(words, (part) => typed(isWide ? lowWords(part) : part)) };
}

/** Each bit as a word of 0 or 1. */
export function wordsOfBits(bytes: Uint8Array): Int32Array {
  const words = new Int32Array(8 * bytes.length);
  for (let bit = 0; bit < words.length; bit++) words[bit] = (bytes[bit >> 3] >> (bit & 7)) & 1;
  return words;
}
