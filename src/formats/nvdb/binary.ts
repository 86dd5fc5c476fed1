import { getInt64, getUint64, setInt64, viewOf } from '../../base/binary';
import { type Box, vec3, type Vec3 } from '../../base/vec3';
import { SIZE_PREFIX_BYTES, UPPER_SPAN } from './structs';
import type { Scalar } from './types';

function halfToFloat(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  const sign = bits & 0x8000 ? -1 : 1;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? ((1024 + fraction) * (1 << exponent)) / 2 ** 25 : fraction / 2 ** 24);
}

const scratch = new DataView(new ArrayBuffer(4));

/** A bfloat16 is the upper half of a float32. */
function bfloatToFloat(bits: number): number {
  scratch.setUint16(0, bits);
  return scratch.getFloat32(0);
}

export const GET_SCALAR: Record<Scalar, (view: DataView, at: number) => number> = {
  u8: (view, at) => view.getUint8(at),
  i8: (view, at) => view.getInt8(at),
  u16: (view, at) => view.getUint16(at, true),
  i16: (view, at) => view.getInt16(at, true),
  f16: (view, at) => halfToFloat(view.getUint16(at, true)),
  bf16: (view, at) => bfloatToFloat(view.getUint16(at, true)),
  u32: (view, at) => view.getUint32(at, true),
  i32: (view, at) => view.getInt32(at, true),
  f32: (view, at) => view.getFloat32(at, true),
  u64: getUint64,
  i64: getInt64,
  f64: (view, at) => view.getFloat64(at, true),
};

/** Each compressed run of a grid follows its own size. */
export function sizePrefix(size: number): Uint8Array {
  const prefix = new Uint8Array(SIZE_PREFIX_BYTES);
  setInt64(viewOf(prefix), 0, size);
  return prefix;
}

export function getCoord(view: DataView, at: number): Vec3 {
  return vec3((axis) => view.getInt32(at + 4 * axis, true));
}

export function setCoord(view: DataView, at: number, [x, y, z]: Vec3): void {
  view.setInt32(at, x, true);
  view.setInt32(at + 4, y, true);
  view.setInt32(at + 8, z, true);
}

/** NanoVDB stores an empty box inside out. */
export function getIndexBox(view: DataView, at: number): Box | null {
  const min = getCoord(view, at);
  const max = getCoord(view, at + 12);
  return min[0] > max[0] || min[1] > max[1] || min[2] > max[2] ? null : { min, max };
}

export function setIndexBox(view: DataView, at: number, box: Box | null): void {
  setCoord(view, at, box?.min ?? vec3(() => 2 ** 31 - 1));
  setCoord(view, at + 12, box?.max ?? vec3(() => -(2 ** 31)));
}

/** A root tile's key packs the top 20 bits of each coordinate, at bits 42, 21 and 0. */
export function setRootKey(view: DataView, at: number, [x, y, z]: Vec3): void {
  view.setUint32(at, (z >>> 12) | ((y >>> 12) << 21), true);
  view.setUint32(at + 4, (y >>> 23) | ((x >>> 12) << 10), true);
}

export function getRootKey(view: DataView, at: number): Vec3 {
  const low = view.getUint32(at, true);
  const high = view.getUint32(at + 4, true);
  return [((high >>> 10) * UPPER_SPAN) | 0, (high << 23) | ((low >>> 21) << 12), low << 12];
}

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** The text before the first zero byte. */
export function cString(bytes: Uint8Array): string {
  const end = bytes.indexOf(0);
  return decoder.decode(end < 0 ? bytes : bytes.subarray(0, end));
}
