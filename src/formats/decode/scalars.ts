import type { NumberType } from '../../model/point-attribute';

export type ScalarType = NumberType;
export const SCALAR_BYTES: Record<ScalarType, number> = {
  i8: 1,
  u8: 1,
  i16: 2,
  u16: 2,
  i32: 4,
  u32: 4,
  i64: 8,
  u64: 8,
  f16: 2,
  f32: 4,
  f64: 8,
};

/** From a letter (`i`, `u` or `f`, in either case) and a size in bytes, as PCD and NumPy name types. */
export function scalarType(letter: string, bytes: number): ScalarType | undefined {
  const type = `${letter.toLowerCase()}${bytes * 8}`;
  return Object.hasOwn(SCALAR_BYTES, type) ? (type as ScalarType) : undefined;
}

/** Where one value of each record lies in a block of bytes. */
export interface Column {
  readonly type: ScalarType;
  readonly offset: number;
  readonly stride: number;
  readonly bigEndian?: boolean;
  /** The bits of a `u8` that hold the value, which counts from the lowest of them. */
  readonly mask?: number;
  /** A stored number `n` stands for `n * scale + base`, or for no value if it is `missing`. */
  readonly meaning?: { readonly scale: number; readonly base: number; readonly missing?: number };
}

function halfToNumber(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  const sign = bits >> 15 ? -1 : 1;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24);
}

/** A loop for each type keeps the choice of type out of the loop. */
function readStored(view: DataView, column: Column, first: number, count: number, out: Float64Array): void {
  const { stride, mask = 255 } = column;
  const shift = 31 - Math.clz32(mask & -mask);
  const little = !column.bigEndian;
  let at = column.offset + first * stride;
  switch (column.type) {
    case 'i8':
      for (let i = 0; i < count; i++, at += stride) out[i] = view.getInt8(at);
      return;
    case 'u8':
      for (let i = 0; i < count; i++, at += stride) out[i] = (view.getUint8(at) & mask) >> shift;
      return;
    case 'i16':
      for (let i = 0; i < count; i++, at += stride) out[i] = view.getInt16(at, little);
      return;
    case 'u16':
      for (let i = 0; i < count; i++, at += stride) out[i] = view.getUint16(at, little);
      return;
    case 'i32':
      for (let i = 0; i < count; i++, at += stride) out[i] = view.getInt32(at, little);
      return;
    case 'u32':
      for (let i = 0; i < count; i++, at += stride) out[i] = view.getUint32(at, little);
      return;
    case 'i64':
      for (let i = 0; i < count; i++, at += stride) out[i] = Number(view.getBigInt64(at, little));
      return;
    case 'u64':
      for (let i = 0; i < count; i++, at += stride) out[i] = Number(view.getBigUint64(at, little));
      return;
    case 'f16':
      for (let i = 0; i < count; i++, at += stride) out[i] = halfToNumber(view.getUint16(at, little));
      return;
    case 'f32':
      for (let i = 0; i < count; i++, at += stride) out[i] = view.getFloat32(at, little);
      return;
    case 'f64':
      for (let i = 0; i < count; i++, at += stride) out[i] = view.getFloat64(at, little);
  }
}

/** Reads `count` values from record `first` on. */
export function readColumn(view: DataView, column: Column, first: number, count: number, out: Float64Array): void {
  readStored(view, column, first, count, out);
  if (!column.meaning) return;
  const { scale, base, missing = NaN } = column.meaning;
  for (let i = 0; i < count; i++) out[i] = out[i] === missing ? NaN : out[i] * scale + base;
}
