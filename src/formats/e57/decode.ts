import { viewOf } from '../../base/binary';
import { BatchBuilder, type BatchShape, type Strip, STRIP_RECORDS } from '../../model/point-batch';
import type { PointBatch } from '../../model/points';
import { applyPose } from '../decode/pose';
import { readColumn } from '../decode/scalars';
import { type Encoding, type Flag, FLAGS, NORMAL, type Scan } from './scans';

/** Bytes after the last stream, so that a value can be fetched in whole words. */
export const STREAM_SLACK = 12;

export interface E57Task {
  readonly decoder: 'e57';
  /** The stream of each of the scan's fields, one after another, and `STREAM_SLACK`. */
  readonly bytes: Uint8Array;
  readonly records: number;
  readonly scan: Scan;
  /** Its `extras` are the names of fields. */
  readonly shape: BatchShape;
}

export function streamBytes({ bits }: Encoding, records: number): number {
  return Math.ceil((records * bits) / 8);
}

/** Up to 32 bits from any bit position, least significant first. */
function bitsAt(view: DataView, start: number, bit: number, count: number): number {
  const at = start + (bit >>> 3);
  const shift = bit & 7;
  const word = (view.getUint32(at, true) >>> shift) | ((view.getUint8(at + 4) << 24) << (8 - shift));
  return (word & (-1 >>> (32 - count))) >>> 0;
}

/** Fields of up to 25 bits, which one word holds wherever they start in a byte. */
function readNarrow(
  view: DataView,
  start: number,
  encoding: Encoding,
  first: number,
  count: number,
  out: Float64Array,
): void {
  const { minimum, scale, offset } = encoding;
  const bits = encoding.bits | 0;
  const mask = (1 << bits) - 1;
  for (let i = 0, bit = Math.imul(first, bits); i < count; i++, bit += bits)
    out[i] = (minimum + ((view.getInt32((start + (bit >> 3)) | 0, true) >> (bit & 7)) & mask)) * scale + offset;
}

function readStream(
  view: DataView,
  start: number,
  encoding: Encoding,
  first: number,
  count: number,
  out: Float64Array,
): void {
  const { isFloat, bits, minimum, scale, offset } = encoding;
  if (isFloat)
    return readColumn(view, { type: bits === 32 ? 'f32' : 'f64', offset: start, stride: bits / 8 }, first, count, out);
  if (bits <= 25) return readNarrow(view, start, encoding, first, count, out);
  for (let i = 0, bit = first * bits; i < count; i++, bit += bits) {
    // The minimum joins the high word first, which keeps a small value of a 64-bit field exact.
    const high = bits > 32 ? bitsAt(view, start, bit + 32, bits - 32) * 2 ** 32 + minimum : minimum;
    out[i] = (high + bitsAt(view, start, bit, Math.min(bits, 32))) * scale + offset;
  }
}

function toCartesian({ x, y, z }: Strip, count: number): void {
  for (let i = 0; i < count; i++) {
    const azimuth = y[i];
    const across = x[i] * Math.cos(z[i]);
    z[i] = x[i] * Math.sin(z[i]);
    x[i] = across * Math.cos(azimuth);
    y[i] = across * Math.sin(azimuth);
  }
}

export const isFlag = (role = ''): role is Flag => role in FLAGS;

function applyFlags(strip: Strip, count: number, flag: Flag, flags: Float64Array): void {
  for (let i = 0; i < count; i++) if (flags[i] !== 0) for (const role of FLAGS[flag]) strip[role][i] = NaN;
}

export function decodeE57({ bytes, records, scan, shape }: E57Task): PointBatch {
  const builder = new BatchBuilder(shape, Object.fromEntries(scan.fields.map(({ role }) => [role, true])), records);
  const { strip } = builder;
  const scratch = new Float64Array(STRIP_RECORDS);
  for (const extra of builder.extras) extra.strip.fill(NaN);
  const extraStrip = (name: string) => builder.extras[shape.extras?.indexOf(name) ?? -1]?.strip;
  const [x, y, z] = NORMAL.map((name) => extraStrip(name) ?? new Float64Array(STRIP_RECORDS));
  const hasNormals = NORMAL.every((name) => scan.fields.some((field) => field.name === name));
  const view = viewOf(bytes);
  for (let first = 0; first < records; first += STRIP_RECORDS) {
    const count = Math.min(STRIP_RECORDS, records - first);
    let start = 0;
    for (const field of scan.fields) {
      const { role, name } = field;
      const values = !role || isFlag(role) ? scratch : strip[role];
      readStream(view, start, field, first, count, values);
      ([x, y, z][NORMAL.indexOf(name)] ?? extraStrip(name))?.set(values);
      if (isFlag(role)) applyFlags(strip, count, role, values);
      start += streamBytes(field, records);
    }
    if (scan.spherical) toCartesian(strip, count);
    if (scan.pose) applyPose(strip, count, scan.pose);
    if (scan.pose && hasNormals) applyPose({ x, y, z }, count, { ...scan.pose, origin: [0, 0, 0] });
    builder.flush(count);
  }
  return builder.finish();
}
