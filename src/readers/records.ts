import type { ByteSource } from '../base/bytes';
import { requireRange, viewOf } from './bytes/read';
import type { ByRole } from './decode/batch';
import { shapeOf, type TypedField } from './decode/fields';
import { readColumn, type Column } from './decode/scalars';
import type { TableLayout } from './decode/table';
import type { Job } from './pipeline';

/** Large enough to hide the cost of a read and two messages, small enough to keep every worker busy. */
export const BLOCK_BYTES = 6 * 2 ** 20;
const SAMPLE_BYTES = 2 ** 18;

/** Records of one size, one after another. */
export interface Records {
  readonly count: number;
  readonly stride: number;
  read(first: number, count: number): Promise<Uint8Array>;
}

export type NamedColumn = Column & TypedField;

export function recordsAt(source: ByteSource, offset: number, count: number, stride: number): Records {
  requireRange(source, offset, count * stride, `its ${count} points`);
  return { count, stride, read: (first, length) => source.read(offset + first * stride, length * stride) };
}

export function sampleColumns(bytes: Uint8Array, columns: readonly Column[], count: number): number[] {
  const values = new Float64Array(count);
  return columns.flatMap((column) => {
    readColumn(viewOf(bytes), column, 0, count, values);
    return Array.from(values);
  });
}

export async function layoutOf(records: Records, columns: ByRole<NamedColumn>): Promise<TableLayout> {
  const count = Math.min(records.count, Math.ceil(SAMPLE_BYTES / records.stride));
  const shape = await shapeOf(columns, async (colors) => sampleColumns(await records.read(0, count), colors, count));
  return { ...shape, columns };
}

/** Cuts `total` records into runs of at most `step`. */
export function* runsOf(total: number, step: number) {
  for (let first = 0; first < total; first += step) {
    const count = Math.min(step, total - first);
    yield { first, count, progress: (first + count) / total };
  }
}

export function* recordJobs(records: Records, layout: TableLayout): Iterable<Job> {
  for (const { first, count, progress } of runsOf(records.count, Math.ceil(BLOCK_BYTES / records.stride))) {
    const task = records
      .read(first, count)
      .then((bytes) => ({ decoder: 'table', bytes, records: count, layout }) as const);
    yield { task, progress };
  }
}
