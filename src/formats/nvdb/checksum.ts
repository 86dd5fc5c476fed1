import { asBytes } from '../../base/binary';
import type { ByteSource } from '../../base/bytes';
import { crc32 } from './crc32';
import type { GridHeader } from './header';
import { nodeLayout } from './layout';
import { GRID } from './structs';
import { walkTree } from './tree';
import { packVersion } from './types';
import { windows } from './windows';

export const CRC_BLOCK_BYTES = 4096;

/** Up to this release the head included the root, and the tail was made of one CRC a node. */
const LAST_NODEWISE_VERSION = packVersion(32, 6, 0);

/** The tail, from byte 736 on, is cut into this many blocks. The last also takes the remainder, so it can be longer. */
export function tailBlockCount(gridSize: number): number {
  return Math.floor((gridSize - GRID.bytes) / CRC_BLOCK_BYTES);
}

/** The tail checksum, given the CRC32 of each block. A tail shorter than one block has none, and so gives 0. */
export function foldBlockChecksums(blocks: Uint32Array): number {
  return crc32(asBytes(blocks));
}

/** Covers GridData and TreeData, given as `head`, but for the magic and the checksum itself. */
export async function headChecksum(grid: ByteSource, header: GridHeader, head = header.bytes): Promise<number> {
  let crc = crc32(head.subarray(GRID.version));
  if (header.version > LAST_NODEWISE_VERSION) return crc;
  const { rootBytes, rootTileBytes } = nodeLayout(header.type);
  const rootEnd = header.root + rootBytes + header.rootTiles * rootTileBytes;
  for await (const bytes of windows(grid, GRID.bytes, rootEnd)) crc = crc32(bytes, crc);
  return crc;
}

async function blockChecksums(grid: ByteSource, gridSize: number, signal?: AbortSignal): Promise<Uint32Array> {
  const blocks = new Uint32Array(tailBlockCount(gridSize));
  if (blocks.length === 0) return blocks;
  let next = 0;
  for await (const bytes of windows(grid, GRID.bytes, gridSize, signal)) {
    for (let at = 0; at < bytes.length; at += CRC_BLOCK_BYTES) {
      const block = Math.min(next++, blocks.length - 1);
      blocks[block] = crc32(bytes.subarray(at, at + CRC_BLOCK_BYTES), blocks[block]);
    }
  }
  return blocks;
}

/** One CRC a node in file order, as older releases made them. */
async function nodeChecksums(grid: ByteSource, header: GridHeader, signal?: AbortSignal): Promise<Uint32Array> {
  const nodes: { offset: number; crc: number }[] = [];
  const add = ({ view, at, size, offset }: { view: DataView; at: number; size: number; offset: number }) =>
    nodes.push({ offset, crc: crc32(asBytes(view).subarray(at, at + size)) });
  await walkTree(grid, header, { branch: add, leaf: add }, { signal });
  return Uint32Array.from(
    nodes.sort((a, b) => a.offset - b.offset),
    ({ crc }) => crc,
  );
}

function tailParts(grid: ByteSource, header: GridHeader, gridSize: number, signal?: AbortSignal): Promise<Uint32Array> {
  return header.version > LAST_NODEWISE_VERSION
    ? blockChecksums(grid, gridSize, signal)
    : nodeChecksums(grid, header, signal);
}

/** Covers the rest of the grid, taken as zero from `grid.size` to `gridSize`. */
export async function tailChecksum(
  grid: ByteSource,
  header: GridHeader,
  gridSize: number,
  signal?: AbortSignal,
): Promise<number> {
  return foldBlockChecksums(await tailParts(grid, header, gridSize, signal));
}

export async function tailChecksumMatches(
  grid: ByteSource,
  header: GridHeader,
  signal?: AbortSignal,
): Promise<boolean> {
  const parts = await tailParts(grid, header, header.size, signal);
  if (foldBlockChecksums(parts) === header.checksum.tail) return true;
  // On Linux, older releases held each node's CRC in eight bytes.
  return (
    header.version <= LAST_NODEWISE_VERSION &&
    crc32(asBytes(BigUint64Array.from(parts, BigInt))) === header.checksum.tail
  );
}
