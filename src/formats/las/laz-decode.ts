import { loadLazPerf } from '#laz-perf';
import { InputError } from '../../base/errors';
import { BatchBuilder, STRIP_RECORDS } from '../../model/point-batch';
import type { PointBatch } from '../../model/points';
import { appendRecords, type TableLayout } from '../decode/table';
import type { LazPerf } from './laz-perf';

export interface LazChunk {
  readonly points: number;
  readonly bytes: number;
}

export interface LazTask {
  readonly decoder: 'laz';
  /** The chunks, one after another. */
  readonly bytes: Uint8Array;
  readonly chunks: readonly LazChunk[];
  readonly pointFormat: number;
  readonly recordBytes: number;
  readonly isVersion4: boolean;
  readonly layout: TableLayout;
}

let loading: Promise<LazPerf> | undefined;

/** A chunk of the formats from 6 on lists its point count and the sizes of its layers. laz-perf trusts them. */
function hasSoundLayers({ bytes, pointFormat, recordBytes }: LazTask, start: number, chunk: LazChunk): boolean {
  if (pointFormat < 6) return true;
  const extraBytes = recordBytes - [30, 36, 38][pointFormat - 6];
  const layers = 9 + (pointFormat - 6) + extraBytes;
  let size = recordBytes + 4 + 4 * layers;
  if (size > chunk.bytes) return false;
  const view = new DataView(bytes.buffer, bytes.byteOffset + start + recordBytes);
  for (let layer = 1; layer <= layers; layer++) size += view.getUint32(4 * layer, true);
  return size <= chunk.bytes && view.getUint32(0, true) === chunk.points;
}

/**
 * laz-perf knows version 3 of the coding. Version 4 differs only in what follows the 30 bytes of the basic record, and
 * only once a point has a scanner channel other than 0.
 */
function requireVersion3Coding(records: DataView, count: number, { isVersion4, recordBytes }: LazTask): void {
  if (!isVersion4 || recordBytes === 30) return;
  for (let i = 0; i < count; i++) {
    if (records.getUint8(i * recordBytes + 15) & 0x30)
      throw new InputError(
        'version 4 of the LAZ coding is not supported with several scanner channels; decompress it to LAS with laszip',
      );
  }
}

function decodeChunks(lazPerf: LazPerf, task: LazTask, builder: BatchBuilder): void {
  const { bytes, chunks, pointFormat, recordBytes, layout } = task;
  const input = lazPerf._malloc(bytes.length);
  const output = lazPerf._malloc(STRIP_RECORDS * recordBytes);
  lazPerf.HEAPU8.set(bytes, input);
  let start = 0;
  for (const chunk of chunks) {
    if (chunk.points > 0) {
      if (!hasSoundLayers(task, start, chunk)) throw new RangeError('layers');
      const decoder = new lazPerf.ChunkDecoder();
      decoder.open(pointFormat, recordBytes, input + start);
      for (let left = chunk.points; left > 0; left -= STRIP_RECORDS) {
        const count = Math.min(left, STRIP_RECORDS);
        lazPerf.getPoints(decoder, output, recordBytes, count);
        const records = new DataView(lazPerf.HEAPU8.buffer, output);
        requireVersion3Coding(records, count, task);
        appendRecords(builder, records, layout, count);
      }
      decoder.delete();
    }
    start += chunk.bytes;
  }
  lazPerf._free(output);
  lazPerf._free(input);
}

export async function decodeLaz(task: LazTask): Promise<PointBatch> {
  const lazPerf = await (loading ??= loadLazPerf());
  const builder = new BatchBuilder(
    task.layout,
    task.layout.columns,
    task.chunks.reduce((sum, chunk) => sum + chunk.points, 0),
  );
  try {
    decodeChunks(lazPerf, task, builder);
  } catch (error) {
    // Its heap cannot be trusted after a trap.
    loading = undefined;
    throw error instanceof InputError ? error : new InputError('its LAZ points are damaged');
  }
  return builder.finish();
}
