import { viewOf } from '../../base/binary';
import type { PointBatch } from '../points';
import { BatchBuilder, batchOf, coordinatesIn, ROLES, STRIP_RECORDS, type BatchShape, type ByRole } from './batch';
import { readColumn, SCALAR_BYTES, type Column } from './scalars';

export interface TableLayout extends BatchShape {
  readonly columns: ByRole<Column>;
}

export interface TableTask {
  readonly decoder: 'table';
  readonly bytes: Uint8Array;
  readonly records: number;
  readonly layout: TableLayout;
}

function isBareCoordinates({ columns, storage, hasAttributes }: TableLayout): boolean {
  const size = SCALAR_BYTES[storage.format];
  const inPlace = (column: Column | undefined, axis: number) =>
    column?.type === storage.format && !column.bigEndian && column.offset === axis * size && column.stride === 3 * size;
  return !hasAttributes && [columns.x, columns.y, columns.z].every(inPlace);
}

export function appendRecords(builder: BatchBuilder, view: DataView, columns: ByRole<Column>, records: number): void {
  for (let first = 0; first < records; first += STRIP_RECORDS) {
    const count = Math.min(STRIP_RECORDS, records - first);
    for (const role of ROLES) {
      const column = columns[role];
      if (column) readColumn(view, column, first, count, builder.strip[role]);
    }
    builder.flush(count);
  }
}

export function decodeTable({ bytes, records, layout }: TableTask): PointBatch {
  if (isBareCoordinates(layout) && bytes.byteOffset === 0) {
    return batchOf(coordinatesIn(bytes.buffer, layout.storage, records));
  }
  const builder = new BatchBuilder(layout, records);
  appendRecords(builder, viewOf(bytes), layout.columns, records);
  return builder.finish();
}
