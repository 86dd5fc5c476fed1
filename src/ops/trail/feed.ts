import { lowestBit } from '../../base/bits';
import type { Gpu } from '../../gpu/gpu';
import type { PointColumn } from '../../model/point-attribute';
import { batchOf, ColumnBuilder, coordinatesIn } from '../../model/point-batch';
import type { Changes, PointFeed } from '../../model/point-feed';
import { ATTRIBUTE_WORDS, type PointBatch, type ReadOptions } from '../../model/points';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { PointChunk } from '../points/cloud';
import { tallying } from '../points/feed';
import { columnsOf, storedRecordsOf } from '../points/reread';
import { gathered, selectRecords } from '../points/select';
import { surveyChunk } from '../points/without';
import { motionOf } from './actions';
import type { Fate } from './follow';
import { pointBytes } from './move';
import type { Survivors } from './survivors';

/** A multiple of 32, and enough to hide a readback's round trip. */
const WINDOW_RECORDS = 2 ** 19;

/** Consecutive records of a chunk, of which some survive. */
interface Window {
  readonly fate: Fate;
  readonly first: number;
  readonly count: number;
  /** Counted from `first`. Undefined if all survive. */
  readonly kept?: Uint32Array;
  /** The same records, as a chunk to read from the source again. */
  readonly part: PointChunk;
}

function keptIn(removed: Uint32Array, first: number, count: number): Uint32Array | undefined {
  const words = removed.subarray(first / 32, Math.ceil((first + count) / 32));
  if (!words.some(Boolean)) return undefined;
  const kept = new Uint32Array(words.length * 32);
  let found = 0;
  for (let word = 0; word < words.length; word++) {
    for (let bits = ~words[word]; bits !== 0; bits &= bits - 1) kept[found++] = word * 32 + lowestBit(bits);
  }
  while (found > 0 && kept[found - 1] >= count) found--;
  return kept.subarray(0, found);
}

async function* windowsOf(gpu: Gpu, survivors: Survivors, { signal, onProgress }: ReadOptions): AsyncGenerator<Window> {
  const { records: total } = survivors.source.info;
  let done = 0;
  for await (const fate of survivors.fates({ signal })) {
    const { chunk } = fate;
    const removed = new Uint32Array(await gpu.read(fate.removed));
    for (let first = 0; first < chunk.records; first += WINDOW_RECORDS) {
      signal?.throwIfAborted();
      onProgress?.(Math.min(1, (done + first) / (total ?? done + chunk.records)));
      const count = Math.min(WINDOW_RECORDS, chunk.records - first);
      const kept = keptIn(removed, first, count);
      const origin = chunk.origin && { ...chunk.origin, first: chunk.origin.first + first };
      if (kept?.length !== 0) yield { fate, first, count, kept, part: { ...chunk, records: count, origin } };
    }
    done += chunk.records;
  }
  onProgress?.(1);
}

function readRows(gpu: Gpu, { first, count }: Window, buffer: OwnedBuffer, rowBytes: number): Promise<ArrayBuffer> {
  return gpu.read({ buffer, offset: first * rowBytes, size: count * rowBytes });
}

async function paintIn(gpu: Gpu, window: Window): Promise<Uint32Array | undefined> {
  const paint = window.fate.paint && new Uint32Array(await readRows(gpu, window, window.fate.paint, 4));
  return paint && window.kept ? gathered(paint, 1, window.kept) : paint;
}

/** Each batch of a source numbers its labels in its own way. */
async function joinedColumns({ part, count }: Window, names: readonly string[]): Promise<PointColumn[]> {
  const columns = names.map(() => ({ values: new Float64Array(count), numbering: new ColumnBuilder(0) }));
  for await (const { first, content } of names.length > 0 ? columnsOf(part, names) : []) {
    content.forEach(({ values, labels }, index) => {
      const numbers = labels?.map((label) => columns[index].numbering.label(label));
      columns[index].values.set(numbers ? values.map((value) => numbers[value] ?? NaN) : values, first);
    });
  }
  return columns.map(({ values, numbering }) => ({ values, labels: numbering.finish(0).labels }));
}

async function batchIn(gpu: Gpu, window: Window, names: readonly string[]): Promise<PointBatch> {
  const { world } = window.fate;
  const { format, scale, offset } = world;
  const [positions, packed, columns] = await Promise.all([
    readRows(gpu, window, world.positions, pointBytes(world)),
    world.attributes && readRows(gpu, window, world.attributes, ATTRIBUTE_WORDS * 4),
    joinedColumns(window, names),
  ]);
  const coordinates = coordinatesIn(positions, format === 'i32' ? { format, scale, offset } : { format }, window.count);
  const rest = { attributes: packed && new Uint32Array(packed), columns };
  return window.kept ? selectRecords({ coordinates, ...rest }, window.kept) : { ...batchOf(coordinates), ...rest };
}

/** Moves the kept records to the front, a run of neighbours at a time. @param first The number of the first in `bytes`. */
function compacted(bytes: Uint8Array, size: number, kept: Uint32Array, first: number): Uint8Array {
  for (let start = 0, end = 1; start < kept.length; start = end++) {
    while (end < kept.length && kept[end] === kept[end - 1] + 1) end++;
    const from = (kept[start] - first) * size;
    if (from !== start * size) bytes.copyWithin(start * size, from, from + (end - start) * size);
  }
  return bytes.subarray(0, kept.length * size);
}

async function* blocksIn(gpu: Gpu, window: Window, isMoved: boolean): AsyncGenerator<Changes & { bytes: Uint8Array }> {
  const { kept, fate } = window;
  const paint = await paintIn(gpu, window);
  const all = isMoved ? new Float64Array(await readRows(gpu, window, fate.world.positions, 24)) : undefined;
  const positions = all && kept ? gathered(all, 3, kept) : all;
  let [start, end] = [0, 0];
  for await (const { first, count, content } of storedRecordsOf(window.part)) {
    if (!kept) end = first + count;
    while (kept && end < kept.length && kept[end] < first + count) end++;
    const bytes = kept ? compacted(content, content.length / count, kept.subarray(start, end), first) : content;
    if (end > start)
      yield { bytes, paint: paint?.subarray(start, end), positions: positions?.subarray(3 * start, 3 * end) };
    start = end;
  }
}

/** The GPU says which records survive, and the source gives them again with all their fields. */
export function survivingFeed(gpu: Gpu, survivors: Survivors): PointFeed {
  const { source, trail, isMoved } = survivors;
  async function* blocks(options: ReadOptions) {
    for await (const window of windowsOf(gpu, survivors, options))
      yield* blocksIn(gpu, window, window.fate.world.format === 'f64' && isMoved);
  }
  return {
    info: source.info,
    file: source.stored?.file,
    isPainted: trail.isPainted,
    placedBy: isMoved ? motionOf(trail) : undefined,
    tally: tallying(async function* (options) {
      for await (const { world, removed } of survivors.fates(options))
        yield { ...world, ...(await surveyChunk(gpu, world, removed)), hasEightBitColor: world.colorScale !== 1 };
    }),
    async *batches({ columns = [], ...options } = {}) {
      for await (const window of windowsOf(gpu, survivors, options))
        yield { ...(await batchIn(gpu, window, columns)), paint: await paintIn(gpu, window) };
    },
    blocks: source.stored?.blocks && blocks,
  };
}
