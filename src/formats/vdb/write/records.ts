import { asBytes } from '../../../base/binary';
import { ByteWriter } from '../../bytes/byte-writer';
import { valueBytesOf } from '../../volume/nodes/value-bytes';
import type { VdbType } from './types';

/** Below this, a loop is quicker than making a view to copy. */
const FEW_WORDS = 48;

/** A run of a grid's nodes as a file without a codec has them. */
export interface Records {
  readonly bytes: Uint8Array;
  /** The start and the end of each array that a codec packs by itself. */
  readonly arrays: Uint32Array;
}

export const holdsBits = ({ scalar }: VdbType) => scalar === 'bool' || scalar === 'mask';

/** The bytes that each component of a value takes in the file's arrays. */
export function scalarBytesOf({ value, scalar, isSavedAsHalf }: VdbType): number {
  if (isSavedAsHalf || value === 'half') return 2;
  return scalar === 'bool' || scalar === 'mask' ? 1 : scalar === 'f64' || scalar === 'i64' ? 8 : 4;
}

/** The same for each of the words that the value has on the GPU. */
export function wordBytesOf(type: VdbType): number {
  return scalarBytesOf(type) / (type.scalar === 'f64' || type.scalar === 'i64' ? 2 : 1);
}

/** The nearest half to the float with these bits, ties to even. */
export function halfOf(bits: number): number {
  const [sign, size] = [(bits >>> 16) & 0x8000, bits & 0x7fffffff];
  if (size >= 0x47800000) return sign | (size > 0x7f800000 ? 0x7e00 : 0x7c00);
  if (size < 0x33000000) return sign;
  // A normal half keeps its exponent above the fraction, so that rounding carries into it.
  const isNormal = size >= 0x38800000;
  const digits = isNormal ? size - 0x38000000 : (size & 0x7fffff) | 0x800000;
  const dropped = isNormal ? 13 : 126 - (size >>> 23);
  return sign | ((digits + (1 << (dropped - 1)) - 1 + ((digits >>> dropped) & 1)) >>> dropped);
}

export class RecordWriter extends ByteWriter {
  readonly #arrays: number[] = [];
  readonly #scalarBytes: number;

  constructor(
    private readonly type: VdbType,
    capacity?: number,
  ) {
    super(capacity);
    this.#scalarBytes = scalarBytesOf(type);
  }

  byte(value: number): void {
    const at = this.append(1);
    this.view.setUint8(at, value);
  }

  words(source: Uint32Array, first: number, count: number): void {
    if (count > FEW_WORDS) return void this.bytes(asBytes(source.subarray(first, first + count)));
    const at = this.append(4 * count);
    const { view } = this;
    for (let word = 0; word < count; word++) view.setUint32(at + 4 * word, source[first + word], true);
  }

  /** A value that stands by itself. It has the tree's type even where arrays hold halves. */
  value(words: Uint32Array): void {
    if (this.type.value === 'half') this.#halves(words);
    else this.bytes(valueBytesOf(this.type.scalar, words));
  }

  array(source: Uint32Array, first: number, count: number): void {
    // OpenVDB does not even write the size of an empty array of halves.
    if (count === 0 && this.type.isSavedAsHalf) return;
    const start = this.length;
    if (this.#scalarBytes >= 4) this.words(source, first, count);
    else if (this.#scalarBytes === 2) this.#halves(source.subarray(first, first + count));
    else for (let at = 0; at < count; at++) this.byte(source[first + at] === 0 ? 0 : 1);
    this.#arrays.push(start, this.length);
  }

  #halves(words: Uint32Array): void {
    const isDouble = this.type.scalar === 'f64';
    const floats = isDouble ? new Uint32Array(Float32Array.from(new Float64Array(words.slice().buffer)).buffer) : words;
    const start = this.append(2 * floats.length);
    const { view } = this;
    for (let at = 0; at < floats.length; at++) view.setUint16(start + 2 * at, halfOf(floats[at]), true);
  }

  finish(): Records {
    return { bytes: asBytes(this.view).subarray(0, this.length), arrays: Uint32Array.from(this.#arrays) };
  }
}
