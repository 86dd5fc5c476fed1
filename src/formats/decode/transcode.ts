import { viewOf } from '../../base/binary';
import { isWideInteger } from '../../model/point-attribute';
import { STRIP_RECORDS } from '../../model/point-batch';
import { type Column, readColumn, SCALAR_BYTES, type ScalarType } from './scalars';

/** The least and greatest number that a column can store. */
export function storableIn({ type, mask }: Pick<Column, 'type' | 'mask'>): readonly [number, number] {
  if (type.startsWith('f')) return [-Infinity, Infinity];
  if (mask !== undefined) return [0, mask / (mask & -mask)];
  const values = 2 ** (8 * SCALAR_BYTES[type]);
  return type.startsWith('u') ? [0, values - 1] : [-values / 2, values / 2 - 1];
}

function toStored(column: Column, count: number, values: Float64Array): void {
  const { scale = 1, base = 0 } = column.meaning ?? {};
  if (column.meaning) for (let i = 0; i < count; i++) values[i] = (values[i] - base) / scale;
  if (column.type.startsWith('f')) return;
  const [min, max] = storableIn(column);
  for (let i = 0; i < count; i++) {
    const whole = Math.floor(values[i] + 0.5);
    values[i] = whole >= min && whole <= max ? whole : 0;
  }
}

/**
 * The reverse of `readColumn`, in little-endian order. It changes `values`. A column of integers rounds them, and has
 * zero for one that is missing or out of its range.
 */
export function writeColumn(view: DataView, column: Column, first: number, count: number, values: Float64Array): void {
  toStored(column, count, values);
  const { stride, mask = 255 } = column;
  const step = mask & -mask;
  let at = column.offset + first * stride;
  switch (column.type as Exclude<ScalarType, 'f16'>) {
    case 'i8':
    case 'u8':
      for (let i = 0; i < count; i++, at += stride) view.setUint8(at, (view.getUint8(at) & ~mask) | (values[i] * step));
      return;
    case 'i16':
    case 'u16':
      for (let i = 0; i < count; i++, at += stride) view.setUint16(at, values[i], true);
      return;
    case 'i32':
    case 'u32':
      for (let i = 0; i < count; i++, at += stride) view.setUint32(at, values[i], true);
      return;
    case 'i64':
    case 'u64':
      for (let i = 0; i < count; i++, at += stride) view.setBigUint64(at, BigInt(values[i]), true);
      return;
    case 'f32':
      for (let i = 0; i < count; i++, at += stride) view.setFloat32(at, values[i], true);
      return;
    case 'f64':
      for (let i = 0; i < count; i++, at += stride) view.setFloat64(at, values[i], true);
  }
}

/** One value of each record, on its way from one table to another. */
export interface Copy {
  readonly from: Column;
  readonly to: Column;
}

const isWideCopy = (from: Column, to: Column) =>
  isWideInteger(from.type) && from.type === to.type && !from.meaning && !to.meaning;

function copyWide(source: DataView, target: DataView, { from, to }: Copy, first: number, count: number): void {
  for (let record = first; record < first + count; record++) {
    const value = source.getBigUint64(from.offset + record * from.stride, !from.bigEndian);
    target.setBigUint64(to.offset + record * to.stride, value, true);
  }
}

const strip = new Float64Array(STRIP_RECORDS);

/** Fills columns of `target`, a strip of records at a time so that they stay in the processor's cache. */
export function copyColumns(
  target: Uint8Array,
  records: number,
  copies: readonly (Copy & { readonly table: ArrayBufferView })[],
): void {
  const view = viewOf(target);
  const views = copies.map(({ table }) => viewOf(table));
  for (let first = 0; first < records; first += STRIP_RECORDS) {
    const count = Math.min(STRIP_RECORDS, records - first);
    copies.forEach(({ from, to }, index) => {
      if (isWideCopy(from, to)) return copyWide(views[index], view, { from, to }, first, count);
      readColumn(views[index], from, first, count, strip);
      writeColumn(view, to, first, count, strip);
    });
  }
}

export interface TranscodeTask {
  readonly bytes: Uint8Array;
  readonly records: number;
  readonly recordBytes: number;
  readonly copies: readonly Copy[];
}

/** Records of another layout, with zeros wherever nothing is copied. */
export function transcode({ bytes, records, recordBytes, copies }: TranscodeTask): Uint8Array {
  const target = new Uint8Array(records * recordBytes);
  copyColumns(
    target,
    records,
    copies.map((copy) => ({ ...copy, table: bytes })),
  );
  return target;
}
