import type { ByteSource } from '../../base/bytes';
import { CapacityError, InputError } from '../../base/errors';
import { type Box, unionOfBoxes } from '../../base/vec3';
import type { LasHeader } from '../las/header';
import type { LasBody } from '../las/points';
import { runInOrder, runnerFor } from '../pool/in-order';
import { damagedTable, type LazChunk, readChunkTable, TABLE_OFFSET_BYTES } from './chunk-table';
import { CODING_COST, type LazDescription, readDescription } from './layout';
import { checkStrays, statedBounds, straysFrom } from './strays';

/** Before and after decompression. */
const MAX_CHUNK_BYTES = 2 ** 30;
/** More than the coder achieves on identical points. */
const MAX_POINTS_PER_BYTE = 2048;
const JOB_POINTS = 40_000;

async function readChunks(
  source: ByteSource,
  header: LasHeader,
  { isChunked, chunkPoints }: LazDescription,
): Promise<{ start: number; chunks: LazChunk[] }> {
  const bytes = header.pointsEnd - header.pointsStart;
  if (header.points === 0) {
    // An empty file holds no more than an empty chunk and its table.
    if (bytes > 256 + header.recordBytes)
      throw new InputError('counts no points but holds some: its writer did not finish it');
    return { start: 0, chunks: [] };
  }
  if (!isChunked) return { start: header.pointsStart, chunks: [{ points: header.points, bytes }] };
  return { start: header.pointsStart + TABLE_OFFSET_BYTES, chunks: await readChunkTable(source, header, chunkPoints) };
}

/** The chunks that each job takes. */
function* blocksOf(chunks: readonly LazChunk[], start: number) {
  for (let next = 0, offset = start, done = 0; next < chunks.length;) {
    const first = next;
    let [points, length] = [0, 0];
    for (; next < chunks.length && points < JOB_POINTS; next++) {
      points += chunks[next].points;
      length += chunks[next].bytes;
    }
    yield { chunks: chunks.slice(first, next), offset, length, done: (done += points) };
    offset += length;
  }
}

export async function openLaz(source: ByteSource, header: LasHeader): Promise<LasBody> {
  const { pointFormat, recordBytes } = header;
  const description = readDescription(header.records.laszip, pointFormat, recordBytes);
  const { start, chunks } = await readChunks(source, header, description);
  for (const { points, bytes } of chunks) {
    if (points > 0 && points > 1 + (bytes - recordBytes) * MAX_POINTS_PER_BYTE) throw damagedTable();
    if (Math.max(points * recordBytes, bytes) > MAX_CHUNK_BYTES)
      throw new CapacityError('has a LAZ chunk of more than 1 GiB of points; compress it again with laszip');
  }

  const blocks = [...blocksOf(chunks, start)];

  function* jobs<Rest>(rest: Rest) {
    for (const { offset, length, done, ...block } of blocks) {
      const task = { ...rest, ...block, description };
      yield { task: source.read(offset, length).then((bytes) => ({ ...task, bytes })), progress: done / header.points };
    }
  }
  async function verify(bounds: readonly (Box | null)[]): Promise<void> {
    const stated = statedBounds(header);
    const [stray, ...more] = blocks.filter((_, at) => straysFrom(stated, bounds[at]));
    if (!stray || more.length > 0) return;
    const { decompressBlock } = await import('./decode');
    const records = decompressBlock({ ...stray, bytes: await source.read(stray.offset, stray.length), description });
    let at = 0;
    const parts = stray.chunks.map(({ points }) => records.subarray(at, (at += points * recordBytes)));
    checkStrays(stated, parts, recordBytes, unionOfBoxes(bounds.filter((_, job) => blocks[job] !== stray)));
  }
  return {
    count: header.points,
    notices: [],
    cost: CODING_COST,
    verify,
    jobs: (layout) => jobs({ decoder: 'laz', layout } as const),
    async *blocks({ signal, onProgress } = {}) {
      const runner = await runnerFor(source.size * CODING_COST);
      for await (const { item, result } of runInOrder(runner, 'decompressLaz', jobs({}), signal)) {
        onProgress?.(item.progress);
        yield result;
      }
    },
  };
}
