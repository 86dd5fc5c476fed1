import type { ByteSource } from '../base/bytes';
import { crc32 } from './crc32';
import { GRID } from './structs';
import { readAhead, readPadded, WINDOW_BYTES } from './windows';

export type ChecksumMode = 'none' | 'partial' | 'full';

/** Stored in place of a half that was not computed. */
export const NO_CHECKSUM = 0xffffffff;

export const CRC_BLOCK_BYTES = 4096;

/** The tail, from byte 736 on, is cut into this many blocks. The last also takes the remainder, so it can be longer. */
export function tailBlockCount(gridSize: number): number {
  return Math.floor((gridSize - GRID.bytes) / CRC_BLOCK_BYTES);
}

/** The tail checksum, given the CRC32 of each block. A tail shorter than one block has none, and so gives 0. */
export function foldBlockChecksums(blocks: Uint32Array): number {
  return crc32(new Uint8Array(blocks.buffer, blocks.byteOffset, blocks.byteLength));
}

/** Covers GridData and TreeData, but for the magic and the checksum itself. */
export function headChecksum(head: Uint8Array): number {
  return crc32(head.subarray(GRID.version));
}

/** Covers the rest of the grid, taken as zero from `grid.size` to `gridSize`. */
export async function tailChecksum(grid: ByteSource, gridSize: number, signal?: AbortSignal): Promise<number> {
  const blocks = new Uint32Array(tailBlockCount(gridSize));
  if (blocks.length === 0) return foldBlockChecksums(blocks);
  const offsets = [];
  for (let offset = GRID.bytes; offset < gridSize; offset += WINDOW_BYTES) offsets.push(offset);
  const load = (offset: number) => readPadded(grid, offset, Math.min(WINDOW_BYTES, gridSize - offset));
  let next = 0;
  for await (const bytes of readAhead(offsets, load, signal)) {
    for (let at = 0; at < bytes.length; at += CRC_BLOCK_BYTES) {
      const block = Math.min(next++, blocks.length - 1);
      blocks[block] = crc32(bytes.subarray(at, at + CRC_BLOCK_BYTES), blocks[block]);
    }
  }
  return foldBlockChecksums(blocks);
}
