import { alignUp, type ByteSource } from '../base/bytes';
import { InputError } from '../base/errors';
import { getInt64, setIndexBox, setInt64, viewOf } from './binary';
import { headChecksum, NO_CHECKSUM, tailChecksum, type ChecksumMode } from './checksum';
import { readGridHeader, type GridHeader } from './header';
import { streamOf, throughZlib, type StreamOptions } from './streams';
import { ALIGNMENT, FILE_HEADER, FILE_METADATA, GRID } from './structs';
import { CODECS, isCompatibleVersion, MAGIC, packVersion, VERSION } from './types';
import { windows } from './windows';

/** The bytes of one grid. */
export interface GridBytes extends ByteSource {
  /** NanoVDB's blocked CRC32 of bytes 736 to `gridSize`, with zeros past `size`, where the owner has a faster way. */
  tailChecksum?(gridSize: number): Promise<number>;
}

export interface ContainerOptions extends StreamOptions {
  /** `compatible` loads in every NanoVDB 32.x; `current` needs 32.6 or later. */
  readonly magic?: 'compatible' | 'current';
  /** `keep` gives each grid the kind of checksum that it already has. */
  readonly checksum?: ChecksumMode | 'keep';
  readonly codec?: 'none' | 'zip';
}

export const MAX_GRIDS = 65535;

const encoder = new TextEncoder();

/**
 * NanoVDB 32.6 first tries a compatible file as a bare grid, whose version sits where a file has the low word of its
 * first grid's size. A size of 64 to 66 MiB passes for version 32, so such a grid grows to 66 MiB.
 */
function storedSize(size: number, index: number, magic: ContainerOptions['magic'] = 'compatible'): number {
  const aligned = alignUp(size, ALIGNMENT);
  if (index > 0 || magic === 'current' || !isCompatibleVersion(aligned)) return aligned;
  return aligned - (aligned % 2 ** 32) + packVersion(33, 0, 0);
}

/** The room for each name in the file's directory, terminator included. */
function nameSizes(names: readonly string[], magic: ContainerOptions['magic']): number[] {
  const sizes = names.map((name) => encoder.encode(name).length + 1);
  // Newer readers take a file for a bare grid if they find a grid's magic at `data2`. A second terminator moves it.
  if (magic === 'current' && directorySize(sizes) === GRID.data2) sizes[0]++;
  return sizes;
}

function directorySize(nameSizes: readonly number[]): number {
  return nameSizes.reduce((sum, size) => sum + FILE_METADATA.bytes + size, FILE_HEADER.bytes);
}

/** The exact size of the file that `writeContainer` makes of these grids without a codec. */
export function containerSize(
  grids: readonly { readonly name: string; readonly size: number }[],
  { magic }: Pick<ContainerOptions, 'magic'> = {},
): number {
  const directory = directorySize(
    nameSizes(
      grids.map(({ name }) => name),
      magic,
    ),
  );
  return grids.reduce((sum, { size }, index) => sum + storedSize(size, index, magic), directory);
}

/** The hash by which old readers find a grid. */
export function nameKey(name: Uint8Array): bigint {
  return name.reduce((hash, byte) => BigInt.asUintN(64, hash * 67n + BigInt(byte) + (hash >> 56n)), 0n);
}

interface Entry {
  readonly grid: GridBytes;
  readonly header: GridHeader;
  readonly index: number;
  /** With padding. */
  readonly size: number;
}

function directory(entries: readonly Entry[], fileSizes: readonly number[], options: ContainerOptions): Uint8Array {
  const sizes = nameSizes(
    entries.map(({ header }) => header.name),
    options.magic,
  );
  const codec = CODECS.indexOf(options.codec ?? 'none');
  const bytes = new Uint8Array(directorySize(sizes));
  const view = viewOf(bytes);
  view.setBigUint64(FILE_HEADER.magic, options.magic === 'current' ? MAGIC.file : MAGIC.shared, true);
  view.setUint32(FILE_HEADER.version, VERSION, true);
  view.setUint16(FILE_HEADER.gridCount, entries.length, true);
  view.setUint16(FILE_HEADER.codec, codec, true);

  let at: number = FILE_HEADER.bytes;
  for (const { header, index, size } of entries) {
    const name = encoder.encode(header.name);
    const copy = (field: keyof typeof GRID & keyof typeof FILE_METADATA, length: number) =>
      bytes.set(header.bytes.subarray(GRID[field], GRID[field] + length), at + FILE_METADATA[field]);
    setInt64(view, at + FILE_METADATA.gridSize, size);
    setInt64(view, at + FILE_METADATA.fileSize, fileSizes[index]);
    view.setBigUint64(at + FILE_METADATA.nameKey, nameKey(name), true);
    copy('voxels', 8);
    copy('type', 4);
    copy('gridClass', 4);
    copy('worldBox', 48);
    setIndexBox(view, at + FILE_METADATA.indexBox, header.indexBounds);
    copy('voxelSize', 24);
    view.setUint32(at + FILE_METADATA.nameSize, sizes[index], true);
    copy('nodeCounts', 12);
    view.setUint32(at + FILE_METADATA.nodeCounts + 12, 1, true);
    copy('tileCounts', 12);
    view.setUint16(at + FILE_METADATA.codec, codec, true);
    view.setUint16(at + FILE_METADATA.blindCount, header.blind.length, true);
    view.setUint32(at + FILE_METADATA.version, VERSION, true);
    bytes.set(name, at + FILE_METADATA.bytes);
    at += FILE_METADATA.bytes + sizes[index];
  }
  return bytes;
}

/** A copy of the grid's head, changed to suit its place in the file. */
async function placedHead(entry: Entry, count: number, options: ContainerOptions): Promise<Uint8Array> {
  const { grid, header, index, size } = entry;
  const bytes = new Uint8Array(header.bytes);
  const view = viewOf(bytes);
  const current = options.magic === 'current';
  view.setBigUint64(GRID.magic, current ? MAGIC.grid : MAGIC.shared, true);
  view.setBigUint64(GRID.data2, current ? 0n : MAGIC.grid, true);
  view.setUint32(GRID.index, index, true);
  view.setUint32(GRID.count, count, true);
  setInt64(view, GRID.size, size);
  if (header.blind.length === 0 && getInt64(view, GRID.blindOffset) === header.size)
    setInt64(view, GRID.blindOffset, size);

  const mode = options.checksum === 'keep' ? header.checksum.mode : (options.checksum ?? 'none');
  const tail =
    mode === 'full' ? await (grid.tailChecksum?.(size) ?? tailChecksum(grid, size, options.signal)) : NO_CHECKSUM;
  view.setUint32(GRID.headChecksum, mode === 'none' ? NO_CHECKSUM : headChecksum(bytes), true);
  view.setUint32(GRID.tailChecksum, tail, true);
  return bytes;
}

/** A ZIP grid is its compressed size, then one zlib stream. */
async function zipped(chunks: AsyncGenerator<Uint8Array>): Promise<{ parts: Uint8Array[]; size: number }> {
  const prefix = new Uint8Array(8);
  const parts: Uint8Array[] = [prefix];
  let size = 0;
  for await (const part of throughZlib(chunks, new CompressionStream('deflate'))) {
    parts.push(part);
    size += part.length;
  }
  setInt64(viewOf(prefix), 0, size);
  return { parts, size: prefix.length + size };
}

async function* containerChunks(grids: readonly GridBytes[], options: ContainerOptions): AsyncGenerator<Uint8Array> {
  if (grids.length === 0 || grids.length > MAX_GRIDS) {
    throw new InputError(`A .nvdb file holds 1 to ${MAX_GRIDS} grids, not ${grids.length}.`);
  }
  const entries: Entry[] = [];
  for (const [index, grid] of grids.entries()) {
    options.signal?.throwIfAborted();
    entries.push({
      grid,
      header: await readGridHeader(grid),
      index,
      size: storedSize(grid.size, index, options.magic),
    });
  }
  const total = grids.reduce((sum, { size }) => sum + size - GRID.bytes, 0);
  let done = 0;

  async function* gridChunks(entry: Entry): AsyncGenerator<Uint8Array> {
    const { grid, size } = entry;
    yield await placedHead(entry, entries.length, options);
    for await (const window of windows(grid, GRID.bytes, grid.size, options.signal)) {
      done += window.length;
      yield window;
      options.onProgress?.(done / total);
    }
    if (size > grid.size) yield new Uint8Array(size - grid.size);
  }

  if (options.codec === 'zip') {
    // The directory comes first and holds the compressed sizes, so the compressed grids wait in memory.
    const compressed = [];
    for (const entry of entries) compressed.push(await zipped(gridChunks(entry)));
    yield directory(
      entries,
      compressed.map(({ size }) => size),
      options,
    );
    for (const { parts } of compressed) yield* parts;
  } else {
    yield directory(
      entries,
      entries.map(({ size }) => size),
      options,
    );
    for (const entry of entries) yield* gridChunks(entry);
  }
}

/** Writes the grids as one segment of a `.nvdb` file. They must stay readable until the stream ends. */
export function writeContainer(
  grids: readonly GridBytes[],
  options: ContainerOptions = {},
): ReadableStream<Uint8Array> {
  return streamOf(containerChunks(grids, options));
}
