import { viewOf } from '../../base/binary';
import {
  BatchBuilder,
  batchOf,
  type BatchShape,
  type ByRole,
  coordinatesIn,
  ROLES,
  STRIP_RECORDS,
} from '../../model/point-batch';
import type { Coordinates, PointBatch } from '../../model/points';
import { readBlob } from '../bytes/sources';
import { type Column, readColumn, SCALAR_BYTES } from './scalars';

/** A record is withheld or invisible where the value in this column is from `min` to `max`. */
export interface Hiding<Place> {
  readonly column: Place;
  readonly min: number;
  readonly max: number;
}

export interface TableLayout extends BatchShape {
  readonly columns: ByRole<Column>;
  readonly extras?: readonly Column[];
  readonly hiding?: Hiding<Column>;
}

export interface TableTask {
  readonly decoder: 'table';
  readonly bytes: Uint8Array | Blob;
  readonly records: number;
  readonly layout: TableLayout;
}

/** Whether x, y and z lie side by side, just as a batch stores them. */
function hasStoredTriples({ columns: { x, y, z }, storage }: TableLayout): boolean {
  const isInPlace = (column: Column | undefined, axis: number) =>
    column?.type === storage.format &&
    !column.bigEndian &&
    column.stride === x?.stride &&
    column.offset === x.offset + axis * SCALAR_BYTES[storage.format];
  return [x, y, z].every(isInPlace);
}

function copyTriples(view: DataView, x: Column, first: number, count: number, xyz: Coordinates['xyz']): void {
  const words = new Int32Array(xyz.buffer, xyz.byteOffset);
  const step = (3 * xyz.BYTES_PER_ELEMENT) >> 2;
  const stride = x.stride | 0;
  // Triples of float64 take two rounds of three words.
  for (let part = 0; part < step; part += 3) {
    let from = (x.offset + first * stride + 4 * part) | 0;
    for (let to = part, end = count * step; to < end; to += step, from += stride) {
      words[to] = view.getInt32(from, true);
      words[to + 1] = view.getInt32(from + 4, true);
      words[to + 2] = view.getInt32(from + 8, true);
    }
  }
}

export function hideRecords(builder: BatchBuilder, values: Float64Array, count: number, hiding: Hiding<unknown>): void {
  const { min, max } = hiding;
  for (let i = 0; i < count; i++) if (values[i] >= min && values[i] <= max) builder.hide(i);
}

const hidingStrip = new Float64Array(STRIP_RECORDS);

export function appendRecords(builder: BatchBuilder, view: DataView, layout: TableLayout, records: number): void {
  const { columns, extras = [], hiding } = layout;
  const triples = hasStoredTriples(layout) && columns.x;
  const roles = ROLES.slice(triples ? 3 : 0);
  for (let first = 0; first < records; first += STRIP_RECORDS) {
    const count = Math.min(STRIP_RECORDS, records - first);
    for (const role of roles) {
      const column = columns[role];
      if (column) readColumn(view, column, first, count, builder.strip[role]);
    }
    extras.forEach((column, index) => readColumn(view, column, first, count, builder.extras[index].strip));
    if (hiding) {
      readColumn(view, hiding.column, first, count, hidingStrip);
      hideRecords(builder, hidingStrip, count, hiding);
    }
    if (triples) {
      copyTriples(view, triples, first, count, builder.xyz);
      builder.flushAttributes(count);
    } else builder.flush(count);
  }
}

export async function decodeTable({ bytes: given, records, layout }: TableTask): Promise<PointBatch> {
  const bytes = given instanceof Blob ? await readBlob(given) : given;
  const { columns, storage } = layout;
  const isBare =
    !layout.hasAttributes && !layout.extras?.length && columns.x?.stride === 3 * SCALAR_BYTES[storage.format];
  if (isBare && hasStoredTriples(layout) && bytes.byteOffset === 0)
    return batchOf(coordinatesIn(bytes.buffer, storage, records));
  const builder = new BatchBuilder(layout, columns, records);
  appendRecords(builder, viewOf(bytes), layout, records);
  return builder.finish();
}
