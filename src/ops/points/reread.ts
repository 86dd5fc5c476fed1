import { InputError } from '../../base/errors';
import type { PointColumn } from '../../model/point-attribute';
import type { PointSource } from '../../model/points';
import type { PointChunk } from './cloud';

/** Consecutive records, in some form. */
interface Piece<Content> {
  readonly records: number;
  slice(from: number, to: number): Content;
}

interface Cursor<Content> {
  readonly pieces: AsyncIterator<Piece<Content>>;
  /** The number of the first record of `piece`. */
  start: number;
  piece?: Piece<Content>;
  /** The records before this one have been given out, and may have been changed. */
  given: number;
}

/** Where each reading of a source has got to, so that its chunks, taken in turn, cost one pass over the file. */
const cursors = new WeakMap<PointSource, Map<string, Cursor<unknown>>>();

/** A part of a chunk's records. */
export interface Span<Content> {
  /** Counted from the chunk's first. */
  readonly first: number;
  readonly count: number;
  readonly content: Content;
}

async function* reread<Content>(
  { origin, records, info }: PointChunk,
  key: string,
  open: (source: PointSource) => AsyncGenerator<Piece<Content>>,
): AsyncGenerator<Span<Content>> {
  if (!origin) throw new InputError(`${info.name}: its points cannot be read again`);
  const waiting = cursors.get(origin.source) ?? new Map();
  cursors.set(origin.source, waiting);
  const known: Cursor<Content> | undefined = waiting.get(key);
  waiting.delete(key);
  if (known && known.given > origin.first) await known.pieces.return?.();
  const cursor: Cursor<Content> =
    known && known.given <= origin.first ? known : { pieces: open(origin.source), start: 0, given: 0 };
  cursor.given = origin.first + records;
  const advance = async () => {
    cursor.start += cursor.piece?.records ?? 0;
    cursor.piece = (await cursor.pieces.next()).value;
  };
  try {
    if (!cursor.piece) await advance();
    for (let first = 0; first < records;) {
      if (!cursor.piece) throw new InputError(`${info.name}: has changed since it was read`);
      const from = origin.first + first - cursor.start;
      const count = Math.min(cursor.piece.records - from, records - first);
      if (count > 0) yield { first, count, content: cursor.piece.slice(from, from + count) };
      first += Math.max(count, 0);
      if (from + count >= cursor.piece.records) await advance();
    }
    if (cursor.piece) waiting.set(key, cursor);
  } finally {
    if (waiting.get(key) !== cursor) await cursor.pieces.return?.();
  }
}

/** Attributes of a chunk's records, from its source. */
export function columnsOf(chunk: PointChunk, names: readonly string[]): AsyncGenerator<Span<PointColumn[]>> {
  return reread(chunk, JSON.stringify(names), async function* (source) {
    for await (const { records, columns = [] } of source.batches({ columns: names })) {
      if (columns.length !== names.length)
        throw new InputError(`${source.info.name}: did not give the attributes that it lists`);
      const slice = (from: number, to: number) =>
        columns.map(({ values, labels }) => ({ values: values.subarray(from, to), labels }));
      yield { records, slice };
    }
  });
}

/** A chunk's records as its file stores them. The caller may change the bytes. */
export function storedRecordsOf(chunk: PointChunk): AsyncGenerator<Span<Uint8Array>> {
  return reread(chunk, 'stored', async function* ({ stored }) {
    const size = stored?.recordBytes ?? 0;
    for await (const bytes of stored?.blocks?.() ?? [])
      yield { records: bytes.length / size, slice: (from, to) => bytes.subarray(from * size, to * size) };
  });
}
