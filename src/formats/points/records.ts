import { concatBytes, viewOf } from '../../base/binary';
import type { ByteSource } from '../../base/bytes';
import { formatCount } from '../../base/format';
import { readAhead } from '../../base/read-ahead';
import type { ByRole } from '../../model/point-batch';
import type { ReadOptions } from '../../model/points';
import { requireRange } from '../bytes/read';
import { mapRoles, shapeOf, type TypedField } from '../decode/fields';
import { type Column, readColumn, SCALAR_BYTES } from '../decode/scalars';
import type { TableLayout, TableTask } from '../decode/table';
import type { Job } from './pipeline';

/** Large enough to hide the cost of a read and two messages, small enough to stay in the cache between them. */
export const BLOCK_BYTES = 2 ** 21;
/** Cutting a slice of a Blob holds up the thread for a third of a millisecond, so a large file gets larger ones. */
const FEWEST_SLICES = 256;
const MOST_SLICE_BYTES = 2 ** 23;
const STORED_BLOCK_BYTES = 2 ** 22;
/** Node has four threads for files, and writing the result needs one. */
const READS_AT_ONCE = 3;
const SAMPLE_BYTES = 2 ** 18;

/** Records of one size, one after another. */
export interface Records {
  readonly count: number;
  readonly stride: number;
  /** The bytes of one job, where `BLOCK_BYTES` does not suit. */
  readonly jobBytes?: number;
  read(first: number, count: number): Promise<Uint8Array>;
  /** Like `read`, but leaves the reading to the decoder's thread if that can do it. */
  offer(first: number, count: number): Promise<Uint8Array | Blob>;
}

export type NamedColumn = Column & TypedField;

export function recordsAt(source: ByteSource, offset: number, count: number, stride: number): Records {
  requireRange(source, offset, count * stride, `its ${count} points`);
  const read: Records['read'] = (first, length) => source.read(offset + first * stride, length * stride);
  const offer: Records['offer'] = async (first, length) =>
    source.slice?.(offset + first * stride, length * stride) ?? read(first, length);
  const jobBytes = source.slice && Math.min(Math.max((count * stride) / FEWEST_SLICES, BLOCK_BYTES), MOST_SLICE_BYTES);
  return { count, stride, jobBytes, read, offer };
}

/** For records that should fill `room` bytes. A header that counts too few would lose points without a word. */
export function surplusNotices({ count, stride }: Records, room: number): string[] {
  const surplus = Math.floor(room / stride) - count;
  if (surplus < 1) return [];
  return [
    `The header counts ${formatCount(count)} points, but the file has room for ${formatCount(surplus)} more, which were not read.`,
  ];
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

/** The records as they are, with several reads under way at once. */
export async function* recordBlocks(records: Records, { signal, onProgress }: ReadOptions = {}) {
  const step = Math.ceil(STORED_BLOCK_BYTES / records.stride);
  const rounds = readAhead(
    runsOf(records.count, step * READS_AT_ONCE),
    async ({ first, count, progress }) => {
      const reads = Array.from(runsOf(count, step), (run) => records.read(first + run.first, run.count));
      return { blocks: await Promise.all(reads), progress };
    },
    signal,
  );
  for await (const { blocks, progress } of rounds) {
    yield* blocks;
    onProgress?.(progress);
  }
}

export function* recordJobs(records: Records, layout: TableLayout): Iterable<Job> {
  const { jobBytes = BLOCK_BYTES, stride } = records;
  for (const { first, count, progress } of runsOf(records.count, Math.ceil(jobBytes / stride))) {
    const task = records
      .offer(first, count)
      .then((bytes) => ({ decoder: 'table', bytes, records: count, layout }) as const);
    yield { task, progress };
  }
}

function readPlane(
  source: ByteSource,
  { offset, stride, type }: Column,
  first: number,
  count: number,
): Promise<Uint8Array> {
  return source.read(offset + first * stride, count && (count - 1) * stride + SCALAR_BYTES[type]);
}

/** The first values of columns that lie anywhere in the source, one column after another. */
export async function samplePlanes(source: ByteSource, columns: readonly Column[], records: number): Promise<number[]> {
  const samples = columns.map(async (column) => {
    const count = Math.min(records, Math.ceil(SAMPLE_BYTES / 16 / column.stride));
    return sampleColumns(await readPlane(source, column, 0, count), [{ ...column, offset: 0 }], count);
  });
  return (await Promise.all(samples)).flat();
}

/** For files that store column after column. The layout's offsets count from the start of the source. */
export function* planarJobs(source: ByteSource, records: number, layout: TableLayout): Iterable<Job> {
  const { extras = [], hiding } = layout;
  const columns = [...new Set([...Object.values(layout.columns), ...extras, ...(hiding ? [hiding.column] : [])])];
  const recordBytes = columns.reduce((sum, { stride }) => sum + stride, 0);
  async function taskFor(first: number, count: number): Promise<TableTask> {
    const planes = await Promise.all(columns.map((column) => readPlane(source, column, first, count)));
    const startOf = (column: Column) =>
      planes.slice(0, columns.indexOf(column)).reduce((sum, { length }) => sum + length, 0);
    const move = (column: Column) => ({ ...column, offset: startOf(column) });
    const moved = {
      ...layout,
      columns: mapRoles(layout.columns, move),
      extras: extras.map(move),
      hiding: hiding && { ...hiding, column: move(hiding.column) },
    };
    return { decoder: 'table', bytes: concatBytes(planes), records: count, layout: moved };
  }
  for (const { first, count, progress } of runsOf(records, Math.ceil(BLOCK_BYTES / recordBytes))) {
    yield { task: taskFor(first, count), progress };
  }
}
