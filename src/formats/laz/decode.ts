import type { PointBatch } from '../../model/points';
import { decodeTable, type TableLayout } from '../decode/table';
import { decompressChunk } from './chunk';
import type { LazChunk } from './chunk-table';
import type { LazDescription } from './layout';

/** Consecutive chunks of a LAZ file. */
export interface LazBlock {
  readonly bytes: Uint8Array;
  readonly chunks: readonly LazChunk[];
  readonly description: LazDescription;
}

export interface LazTask extends LazBlock {
  readonly decoder: 'laz';
  readonly layout: TableLayout;
}

/** The block's LAS records. */
export function decompressBlock({ bytes, chunks, description: { coding, isChunked } }: LazBlock): Uint8Array {
  const records = new Uint8Array(chunks.reduce((sum, { points }) => sum + points * coding.recordBytes, 0));
  let [from, to] = [0, 0];
  for (const chunk of chunks) {
    const coded = bytes.subarray(from, (from += chunk.bytes));
    const plain = records.subarray(to, (to += chunk.points * coding.recordBytes));
    if (chunk.points > 0) decompressChunk(coded, coding, plain, isChunked);
  }
  return records;
}

export function decodeLaz(task: LazTask): Promise<PointBatch> {
  const bytes = decompressBlock(task);
  const records = bytes.length / task.description.coding.recordBytes;
  return decodeTable({ decoder: 'table', bytes, records, layout: task.layout });
}
