import { getUint64, viewOf } from '../../base/binary';
import type { ByteSource } from '../../base/bytes';
import { CapacityError, InputError } from '../../base/errors';
import { readExactly, readUpTo, truncated } from '../bytes/read';
import type { TableLayout } from '../decode/table';
import type { Job, PointFile } from '../points/pipeline';
import { IntegerDecoder } from './arithmetic';
import type { LasHeader } from './header';
import type { LazChunk } from './laz-decode';

const UNCHUNKED = 1;
const VARIABLE_CHUNKS = 2 ** 32 - 1;
const WAVEFORM_FORMATS = [4, 5, 9, 10];
const MAX_CHUNK_POINTS = 2 ** 24;
const MAX_CHUNK_BYTES = 2 ** 29;
const MAX_CHUNKS = 2 ** 22;
/** More than the coder achieves on identical points. */
const MAX_POINTS_PER_BYTE = 2048;
const JOB_POINTS = 40_000;
/** How much more work a compressed byte is than a plain one. */
const DECODING_COST = 16;

const damaged = (part: string) => new InputError(`its LAZ ${part} is damaged`);

function readCompression({ records, pointFormat }: LasHeader) {
  if (WAVEFORM_FORMATS.includes(pointFormat)) {
    throw new InputError(
      `LAZ with waveforms (point format ${pointFormat}) is not supported; decompress it to LAS with laszip`,
    );
  }
  if (!records.laszip || records.laszip.length < 40) throw damaged('description');
  const view = viewOf(records.laszip);
  let isVersion4 = false;
  for (let item = 0; item < view.getUint16(32, true) && 40 + 6 * item <= view.byteLength; item++) {
    const version = view.getUint16(38 + 6 * item, true);
    isVersion4 ||= version === 4;
    if (!(pointFormat > 5 ? [3, 4] : [2]).includes(version)) {
      throw new InputError(`version ${version} of the LAZ coding is not supported; decompress it to LAS with laszip`);
    }
  }
  return { chunked: view.getUint16(0, true) !== UNCHUNKED, chunkPoints: view.getUint32(12, true), isVersion4 };
}

async function readChunkTable(source: ByteSource, header: LasHeader, chunkPoints: number): Promise<LazChunk[]> {
  const offsetAt = async (at: number) => getUint64(viewOf(await readExactly(source, at, 8, 'its points')), 0);
  let start = await offsetAt(header.pointsStart);
  // A writer that cannot seek stores -1 here, and the true offset last.
  if (start === 2 ** 64) start = await offsetAt(source.size - 8);
  if (start < header.pointsStart + 8) throw new InputError('has no LAZ chunk table: its writer did not finish it');
  const count = viewOf(await readExactly(source, start, 8, 'its points')).getUint32(4, true);
  if (count > Math.min(MAX_CHUNKS, start / 4)) throw damaged('chunk table');

  const decoder = new IntegerDecoder(await readUpTo(source, start + 8, 16 * count + 16));
  const chunks: LazChunk[] = [];
  let [points, bytes, pointsLeft, bytesLeft] = [0, 0, header.points, start - header.pointsStart - 8];
  for (let i = 0; i < count && pointsLeft > 0; i++) {
    points = chunkPoints === VARIABLE_CHUNKS ? decoder.next(points, 0) : Math.min(chunkPoints, pointsLeft);
    bytes = decoder.next(bytes, 1);
    pointsLeft -= points;
    bytesLeft -= bytes;
    if (decoder.overran) throw truncated('its LAZ chunk table');
    chunks.push({ points, bytes });
  }
  if (pointsLeft !== 0 || bytesLeft < 0) throw damaged('chunk table');
  return chunks;
}

async function readChunks(
  source: ByteSource,
  header: LasHeader,
  { chunked, chunkPoints }: ReturnType<typeof readCompression>,
): Promise<{ start: number; chunks: LazChunk[] }> {
  const bytes = header.pointsEnd - header.pointsStart;
  if (header.points === 0) {
    // An empty file holds no more than an empty chunk and its table.
    if (bytes > 256 + header.recordBytes)
      throw new InputError('counts no points but holds some: its writer did not finish it');
    return { start: 0, chunks: [] };
  }
  if (!chunked) return { start: header.pointsStart, chunks: [{ points: header.points, bytes }] };
  return { start: header.pointsStart + 8, chunks: await readChunkTable(source, header, chunkPoints) };
}

export async function openLaz(
  source: ByteSource,
  header: LasHeader,
  layout: TableLayout,
): Promise<Omit<PointFile, 'info'>> {
  const compression = readCompression(header);
  const { start, chunks } = await readChunks(source, header, compression);
  const { pointFormat, recordBytes } = header;
  const coding = { pointFormat, recordBytes, isVersion4: compression.isVersion4, layout };
  for (const { points, bytes } of chunks) {
    if (points > 0 && points > 1 + (bytes - recordBytes) * MAX_POINTS_PER_BYTE) throw damaged('chunk table');
    if (points > MAX_CHUNK_POINTS || bytes > MAX_CHUNK_BYTES) {
      throw new CapacityError(
        `has a LAZ chunk above ${MAX_CHUNK_POINTS} points or 512 MiB; compress it again with laszip`,
      );
    }
  }

  function* jobs(): Iterable<Job> {
    for (let next = 0, offset = start, done = 0; next < chunks.length;) {
      const first = next;
      let [points, length] = [0, 0];
      for (; next < chunks.length && points < JOB_POINTS; next++) {
        points += chunks[next].points;
        length += chunks[next].bytes;
      }
      const task = { decoder: 'laz', chunks: chunks.slice(first, next), ...coding } as const;
      done += points;
      yield { task: source.read(offset, length).then((bytes) => ({ ...task, bytes })), progress: done / header.points };
      offset += length;
    }
  }
  return { jobs, cost: DECODING_COST };
}
