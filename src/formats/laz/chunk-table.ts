import { getUint64, viewOf } from '../../base/binary';
import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import { ByteWriter } from '../bytes/byte-writer';
import { readExactly, readUpTo, truncated } from '../bytes/read';
import type { LasHeader } from '../las/header';
import { Reader, Writer } from './coder';
import { IntegerCoder } from './integers';

export interface LazChunk {
  readonly points: number;
  readonly bytes: number;
}

/** The points start with the table's offset. */
export const TABLE_OFFSET_BYTES = 8;
const SERIES = { points: 0, bytes: 1 };
const MAX_CHUNKS = 2 ** 22;

export const damagedTable = () => new InputError('its LAZ chunk table is damaged');

/** For chunks that all have one number of points, but for the last. */
export function writeChunkTable(sizes: readonly number[]): Uint8Array {
  const version = 0;
  const writer = new Writer();
  const integers = new IntegerCoder(writer, 32, 2);
  sizes.forEach((size, chunk) => integers.code(sizes[chunk - 1] ?? 0, size, SERIES.bytes));
  return new ByteWriter()
    .int32(version, sizes.length)
    .bytes(sizes.length > 0 ? writer.finish() : [])
    .take();
}

function* entriesOf(coded: Uint8Array, count: number, chunkPoints: number | undefined): Iterable<LazChunk> {
  if (count === 0) return;
  try {
    const integers = new IntegerCoder(new Reader(coded), 32, 2);
    for (let chunk = 0, points = 0, bytes = 0; chunk < count; chunk++) {
      points = chunkPoints ?? integers.code(points | 0, 0, SERIES.points) >>> 0;
      bytes = integers.code(bytes | 0, 0, SERIES.bytes) >>> 0;
      yield { points, bytes };
    }
  } catch {
    throw truncated('its LAZ chunk table');
  }
}

export async function readChunkTable(source: ByteSource, header: LasHeader, chunkPoints?: number): Promise<LazChunk[]> {
  const offsetAt = async (at: number) => getUint64(viewOf(await readExactly(source, at, 8, 'its points')), 0);
  const chunksStart = header.pointsStart + TABLE_OFFSET_BYTES;
  let start = await offsetAt(header.pointsStart);
  // A writer that cannot seek stores -1 here, and the true offset last.
  if (start === 2 ** 64) start = await offsetAt(source.size - 8);
  if (start < chunksStart) throw new InputError('has no LAZ chunk table: its writer did not finish it');
  const count = viewOf(await readExactly(source, start, 8, 'its points')).getUint32(4, true);
  if (count > Math.min(MAX_CHUNKS, start / 4)) throw damagedTable();

  const chunks: LazChunk[] = [];
  let [pointsLeft, bytesLeft] = [header.points, start - chunksStart];
  for (const entry of entriesOf(await readUpTo(source, start + 8, 16 * count + 16), count, chunkPoints)) {
    const points = chunkPoints ? Math.min(chunkPoints, pointsLeft) : entry.points;
    chunks.push({ points, bytes: entry.bytes });
    bytesLeft -= entry.bytes;
    if ((pointsLeft -= points) <= 0) break;
  }
  if (pointsLeft !== 0 || bytesLeft < 0) throw damagedTable();
  return chunks;
}
