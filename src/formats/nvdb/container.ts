import { deflated } from '#zlib';
import { getInt64, setInt64, viewOf } from '../../base/binary';
import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import { readAhead } from '../../base/read-ahead';
import { runsWithin } from '../../base/runs';
import { measure, Progress, streamOf, type StreamOptions } from '../../base/streams';
import { setIndexBox, sizePrefix } from './binary';
import { headChecksum, tailChecksum } from './checksum';
import { directorySize, type Magic, nameSizes, storedSize } from './container-size';
import { type ChecksumMode, type GridHeader, NO_CHECKSUM, readGridHeader } from './header';
import { FILE_HEADER, FILE_METADATA, GRID, SIZE_PREFIX_BYTES } from './structs';
import { type Codec, CODECS, MAGIC, VERSION } from './types';
import { WINDOW_BYTES, windows } from './windows';

/** The bytes of one grid. */
export interface GridBytes extends ByteSource {
  /** The file that the grid was read from, for messages. */
  readonly fileName?: string;
  /** NanoVDB's blocked CRC32 of bytes 736 to `gridSize`, with zeros past `size`, where the owner has a faster way. */
  tailChecksum?(gridSize: number, signal?: AbortSignal): Promise<number>;
}

export interface ContainerOptions extends StreamOptions {
  /** `compatible` loads in every NanoVDB 32.x; `current` needs 32.6 or later. */
  readonly magic?: Magic;
  /** `keep` gives each grid the kind of checksum that it already has. */
  readonly checksum?: ChecksumMode | 'keep';
  readonly codec?: Codec;
  /** Reads the grids from `first` up to `end` at once, end to end, where that is quicker than one by one. */
  readonly readJoined?: (first: number, end: number) => Promise<Uint8Array>;
  /**
   * Numbers each grid as the first of those that are left: 0 of 3, 0 of 2, 0 of 1. NanoVDB 32.4 reads only grids numbered
   * 0, Warp goes on to the next only if the count promises one, and later NanoVDB renumbers them as it reads.
   */
  readonly countsDown?: boolean;
}

export const MAX_GRIDS = 65535;

const encoder = new TextEncoder();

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

async function placedTail({ grid, header, size }: Entry, { checksum, signal }: ContainerOptions): Promise<number> {
  // Computing a kept checksum afresh would hide damage that it was stored to reveal.
  if (checksum === 'keep' && size === header.size) return header.checksum.tail;
  return grid.tailChecksum?.(size, signal) ?? tailChecksum(grid, header, size, signal);
}

/** A copy of the grid's head, changed to suit its place in the file. */
async function placedHead(entry: Entry, count: number, options: ContainerOptions): Promise<Uint8Array> {
  const { grid, header, index, size } = entry;
  const bytes = new Uint8Array(header.bytes);
  const view = viewOf(bytes);
  const current = options.magic === 'current';
  view.setBigUint64(GRID.magic, current ? MAGIC.grid : MAGIC.shared, true);
  view.setBigUint64(GRID.data2, current ? 0n : MAGIC.grid, true);
  view.setUint32(GRID.index, options.countsDown ? 0 : index, true);
  view.setUint32(GRID.count, options.countsDown ? count - index : count, true);
  setInt64(view, GRID.size, size);
  if (header.blind.length === 0 && getInt64(view, GRID.blindOffset) === header.size)
    setInt64(view, GRID.blindOffset, size);

  const mode = options.checksum === 'keep' ? header.checksum.mode : (options.checksum ?? 'none');
  const head = mode === 'none' ? NO_CHECKSUM : await headChecksum(grid, header, bytes);
  view.setUint32(GRID.headChecksum, head, true);
  view.setUint32(GRID.tailChecksum, mode === 'full' ? await placedTail(entry, options) : NO_CHECKSUM, true);
  return bytes;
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
  const progress = new Progress(total, options);

  async function* gridChunks(entry: Entry): AsyncGenerator<Uint8Array> {
    const { grid, size } = entry;
    yield await placedHead(entry, entries.length, options);
    for await (const window of windows(grid, GRID.bytes, grid.size, options.signal)) {
      yield window;
      progress.add(window.length);
    }
    if (size > grid.size) yield new Uint8Array(size - grid.size);
  }

  async function* joinedChunks(run: readonly Entry[], bytes: Uint8Array): AsyncGenerator<Uint8Array> {
    let offset = 0;
    for (const entry of run) {
      bytes.set(await placedHead(entry, entries.length, options), offset);
      offset += entry.size;
    }
    yield bytes;
    progress.add(offset - run.length * GRID.bytes);
  }

  if (options.codec === 'zip') {
    const zipped = await measure(entries.map((entry) => () => deflated(gridChunks(entry))));
    yield directory(
      entries,
      zipped.map(({ size }) => SIZE_PREFIX_BYTES + size),
      options,
    );
    for (const { size, chunks } of zipped) {
      yield sizePrefix(size);
      yield* chunks();
    }
  } else if (options.codec === 'blosc') {
    const { bloscFrames } = await import('./blosc-frames');
    const packed = await measure(
      entries.map((entry) => () => bloscFrames(gridChunks(entry), entry.size, options.signal)),
    );
    yield directory(
      entries,
      packed.map(({ size }) => size),
      options,
    );
    for (const { chunks } of packed) yield* chunks();
  } else {
    yield directory(
      entries,
      entries.map(({ size }) => size),
      options,
    );
    const runs = runsWithin(entries, ({ size }) => [options.readJoined ? size / WINDOW_BYTES : Infinity]);
    const read = async (run: Entry[]) => {
      const [{ index }] = run;
      return { run, bytes: run.length > 1 ? await options.readJoined?.(index, index + run.length) : undefined };
    };
    for await (const { run, bytes } of readAhead(runs, read, options.signal))
      yield* bytes ? joinedChunks(run, bytes) : gridChunks(run[0]);
  }
}

/** Writes the grids as one segment of a `.nvdb` file. They must stay readable until the stream ends. */
export function writeContainer(
  grids: readonly GridBytes[],
  options: ContainerOptions = {},
): ReadableStream<Uint8Array> {
  return streamOf(containerChunks(grids, options));
}
