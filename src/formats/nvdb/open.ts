import { getUint64, viewOf } from '../../base/binary';
import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import { withFileName } from '../../base/naming';
import { cString } from './binary';
import { type GridBytes, MAX_GRIDS } from './container';
import { checkVersion, type GridHeader, MAX_NAME_BYTES, readGridHeader } from './header';
import { FILE_HEADER, FILE_METADATA, GRID } from './structs';
import { type Codec, CODECS, isCompatibleVersion, MAGIC } from './types';
import { unpacked } from './unpack';

/** A grid's record in its segment's directory. */
export interface DirectoryEntry {
  readonly name: string;
  readonly bytes: Uint8Array;
}

export interface StoredGrid extends GridBytes {
  readonly header: GridHeader;
  readonly codec: Codec;
  /** Where the grid lies in the file, and how many bytes it takes there. */
  readonly fileOffset: number;
  readonly fileSize: number;
  /** Absent from a raw buffer, and from a batch that is listed as one grid. */
  readonly entry?: DirectoryEntry;
}

export interface NvdbFile {
  readonly name: string;
  readonly size: number;
  readonly grids: readonly StoredGrid[];
}

type Placement = Pick<StoredGrid, 'codec' | 'fileOffset' | 'fileSize' | 'size' | 'entry'>;

function slice(source: ByteSource, start: number, size: number, what: string): ByteSource {
  if (start + size > source.size) throw new InputError(`is cut short or damaged: it ends before the end of ${what}`);
  return { size, read: (offset, length) => source.read(start + offset, length) };
}

function readPart(source: ByteSource, start: number, size: number, what: string): Promise<Uint8Array> {
  return slice(source, start, size, what).read(0, size);
}

async function readSegment(source: ByteSource, start: number, header: DataView): Promise<Placement[]> {
  checkVersion(header.getUint32(FILE_HEADER.version, true));
  const code = header.getUint16(FILE_HEADER.codec, true);
  const codec = CODECS.at(code);
  if (!codec) throw new InputError(`uses an unknown codec (${code})`);
  const count = header.getUint16(FILE_HEADER.gridCount, true);
  if (count === 0) throw new InputError('holds no grids');

  const entries: DirectoryEntry[] = [];
  let at = start + FILE_HEADER.bytes;
  while (entries.length < count) {
    const bytes = await readPart(source, at, FILE_METADATA.bytes, 'its list of grids');
    const nameSize = viewOf(bytes).getUint32(FILE_METADATA.nameSize, true);
    if (nameSize > MAX_NAME_BYTES) throw new InputError(`has a grid name longer than ${MAX_NAME_BYTES} bytes`);
    const name = cString(await readPart(source, at + FILE_METADATA.bytes, nameSize, 'its list of grids'));
    entries.push({ name, bytes });
    at += FILE_METADATA.bytes + nameSize;
  }
  return entries.map((entry) => {
    const view = viewOf(entry.bytes);
    const size = getUint64(view, FILE_METADATA.gridSize);
    const fileSize = codec === 'none' ? size : getUint64(view, FILE_METADATA.fileSize);
    at += fileSize;
    return { codec, size, fileSize, fileOffset: at - fileSize, entry };
  });
}

/** The grids of the segment, or the one bare grid, that begins at `start`. */
async function readPlacements(source: ByteSource, start: number): Promise<Placement[]> {
  const view = viewOf(await readPart(source, start, GRID.name, 'a header'));
  const magic = view.getBigUint64(0, true);
  if (!Object.values<bigint>(MAGIC).includes(magic)) {
    throw new InputError(
      start === 0 ? 'is not a NanoVDB file' : `has bytes that are not NanoVDB's after offset ${start}`,
    );
  }
  // The old magic begins files and bare grids alike. Where a file has its version and codec, a grid has its checksum.
  const readsAsFile =
    isCompatibleVersion(view.getUint32(FILE_HEADER.version, true)) &&
    view.getUint16(FILE_HEADER.codec, true) < CODECS.length;
  const readsAsGrid = isCompatibleVersion(view.getUint32(GRID.version, true));
  if (magic === MAGIC.file || (magic === MAGIC.shared && (readsAsFile || !readsAsGrid)))
    return readSegment(source, start, view);
  const size = getUint64(view, GRID.size);
  return [{ codec: 'none', size, fileSize: size, fileOffset: start }];
}

/** A placement holds one grid, except in files of NanoVDB 32.5, which listed a whole batch as one. */
async function* gridsAt(source: ByteSource, fileName: string, placement: Placement): AsyncGenerator<StoredGrid> {
  const { codec, fileOffset, fileSize } = placement;
  const packed = slice(source, fileOffset, fileSize, 'a grid');
  const batch = codec === 'none' ? packed : unpacked(packed, codec, placement.size);
  let start = 0;
  do {
    const size = getUint64(viewOf(await readPart(batch, start + GRID.size, 8, 'a grid')), 0);
    const bytes = slice(batch, start, size, 'a grid');
    const read: ByteSource['read'] = (offset, length) =>
      bytes.read(offset, length).catch((error: unknown) => Promise.reject(withFileName(fileName, error)));
    const entry = size === batch.size ? placement.entry : undefined;
    yield { ...placement, entry, fileName, size, read, header: await readGridHeader(bytes) };
    start += size;
  } while (start < batch.size);
}

/** Finds the grids of a `.nvdb` file or a raw buffer. It reads their headers only, unless a codec forces more. */
export async function openNvdb(source: ByteSource, fileName: string): Promise<NvdbFile> {
  const grids: StoredGrid[] = [];
  try {
    let end = 0;
    do {
      for (const placement of await readPlacements(source, end)) {
        for await (const grid of gridsAt(source, fileName, placement)) {
          if (grids.push(grid) > MAX_GRIDS) throw new InputError(`holds more than the limit of ${MAX_GRIDS} grids`);
        }
        end = placement.fileOffset + placement.fileSize;
      }
    } while (end < source.size);
    // Nothing but its own count says how many grids a raw buffer should have.
    const { header, entry } = grids[grids.length - 1];
    if (!entry && header.index + 1 < header.count)
      throw new InputError(`is cut short: it ends after grid ${header.index + 1} of ${header.count}`);
  } catch (error) {
    throw withFileName(fileName, error);
  }
  return { name: fileName, size: source.size, grids };
}
