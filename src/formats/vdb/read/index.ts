import type { ByteSource } from '../../../base/bytes';
import { InputError } from '../../../base/errors';
import { quote, withFileName } from '../../../base/naming';
import type { LeafGrid } from '../../../model/leaf-grid';
import { FILE_PREFIX, type Metadata, NOTES } from '../../../model/metadata';
import type { ReadOptions } from '../../../model/points';
import type { FileGrid } from '../../definition';
import { MAX_GRIDS } from '../../nvdb/container';
import { fileGrid, OWN } from '../../volume/file-grid';
import { channelOf } from '../../volume/words';
import { Cursor } from './cursor';
import { NAME_SEPARATOR, UUID_BYTES, VDB_MAGIC } from './format';
import { damaged } from './node-values';
import { readMetadata, readTransform, VALUE_FORMATS } from './properties';
import { readTree, type TreeType } from './tree';

/** From OpenVDB 1.0 to 13. */
const FILE_VERSIONS = { oldest: 222, newest: 225 } as const;

/** The name, and the statistics that a writer computes afresh. */
const DERIVED_KEY = /^(name|file_(bbox_min|bbox_max|compression|mem_bytes|voxel_count|delayed_load))$/;

/** Where a grid lies in its file. */
interface Descriptor {
  readonly name: string;
  readonly type: Omit<TreeType, 'compression'>;
  readonly start: number;
  /** Unknown in a file that was written to a stream. */
  readonly end?: number;
  /** The earlier grid whose tree this one shares. */
  readonly parent?: Descriptor;
}

async function readHeader(cursor: Cursor): Promise<{ hasOffsets: boolean; count: number; metadata: Metadata }> {
  if ((await cursor.int64()) !== VDB_MAGIC) throw new InputError('is not an OpenVDB file');
  const version = await cursor.uint32();
  const { oldest, newest } = FILE_VERSIONS;
  if (version < oldest || version > newest)
    throw new InputError(`has OpenVDB file version ${version}, and only ${oldest} to ${newest} can be read`);
  cursor.skip(8);
  const [hasOffsets] = await cursor.bytes(1);
  cursor.skip(UUID_BYTES);
  const entries = Object.entries(await readMetadata(cursor));
  const count = await cursor.uint32();
  if (count === 0) throw new InputError('holds no grids');
  if (count > MAX_GRIDS) throw new InputError(`claims ${count} grids; the limit is ${MAX_GRIDS}`);
  const metadata = Object.fromEntries(entries.map(([key, value]) => [FILE_PREFIX + key, value]));
  return { hasOffsets: hasOffsets !== 0, count, metadata };
}

function treeType(name: string): Descriptor['type'] | undefined {
  const [, value, half] = /^Tree_([a-z0-9]+)_5_4_3(_HalfFloat)?$/.exec(name) ?? [];
  const format = VALUE_FORMATS.get(value);
  const leaf = value === 'bool' || value === 'mask' ? value : 'values';
  return format && { format, leaf, half: Boolean(half) && (format.scalar === 'f32' || format.scalar === 'f64') };
}

/** Reads a grid from its start, and leaves the cursor at its end. An instance has no tree there. */
async function readStored(cursor: Cursor, { name, type, start, end, parent }: Descriptor) {
  cursor.position = start;
  const compression = await cursor.uint32();
  const metadata = await readMetadata(cursor);
  const transform = await readTransform(cursor);
  const tree = parent ? undefined : await readTree(cursor, { ...type, compression });
  if (end !== undefined && end !== cursor.position)
    throw damaged(`grid ${quote(name)} does not end where it claims to`);
  return { metadata, transform, tree };
}

async function readGrid(cursor: Cursor, descriptor: Descriptor, shared: Metadata, notices: string[]) {
  const { name, type, parent } = descriptor;
  const stored = await readStored(cursor, descriptor);
  const collected = parent ? (await readStored(cursor, parent)).tree : stored.tree;
  if (!collected || (parent && JSON.stringify(parent.type.format) !== JSON.stringify(type.format)))
    throw damaged(`grid ${quote(name)} is an instance of a grid that has no such tree`);
  const { words, ...tree } = collected;
  const own = Object.entries(stored.metadata).filter(([key]) => !DERIVED_KEY.test(key));
  const metadata = {
    ...shared,
    ...Object.fromEntries(own),
    ...(type.leaf === 'mask' && { [NOTES.container]: 'mask' }),
  };
  const channel = { ...channelOf(OWN, type.format, words), ...(type.leaf === 'bool' && { stored: 'bool' as const }) };
  return fileGrid(name, stored.transform, metadata, {
    ...tree,
    channels: type.leaf === 'mask' ? [] : [channel],
    notices,
  });
}

async function listGrids(cursor: Cursor) {
  const { hasOffsets, count, metadata } = await readHeader(cursor);
  const descriptors: Descriptor[] = [];
  const byUniqueName = new Map<string, Descriptor>();
  const unread: string[] = [];
  for (let index = 0; index < count; index++) {
    const uniqueName = await cursor.text();
    const [name] = uniqueName.split(NAME_SEPARATOR);
    const typeName = await cursor.text();
    const parentName = await cursor.text();
    cursor.skip(16);
    const end = await cursor.int64();
    const [type, start, parent] = [treeType(typeName), cursor.position, byUniqueName.get(parentName)];
    if (hasOffsets) cursor.skip(end - start);
    if (!type) {
      unread.push(`grid ${quote(name)} has type ${quote(typeName)}, which cannot be read`);
      if (!hasOffsets) throw new InputError(unread[0]);
      continue;
    }
    if (parentName && !parent) throw damaged(`grid ${quote(name)} is an instance of a grid that is missing`);
    const descriptor = { name, type, start, ...(hasOffsets && { end }), ...(parentName && { parent }) };
    if (!hasOffsets && index + 1 < count) await readStored(cursor, descriptor);
    descriptors.push(descriptor);
    byUniqueName.set(uniqueName, descriptor);
  }
  if (descriptors.length === 0) throw new InputError(unread[0]);
  return { descriptors, metadata, notices: unread.map((cause) => `The file's ${cause}.`) };
}

/**
 * The grids of an OpenVDB file, each read only when it is asked for. Those of other types, such as points, are named in
 * the notices of the others.
 */
export async function openVdb(source: ByteSource, fileName: string, options: ReadOptions = {}): Promise<FileGrid[]> {
  const rename = (error: unknown) => Promise.reject(withFileName(fileName, error));
  const listing = new Cursor(source, options.signal);
  const { descriptors, metadata, notices } = await listGrids(listing).catch(rename);
  return descriptors.map((descriptor) => ({
    name: descriptor.name,
    async read({ signal, onProgress }: ReadOptions = {}) {
      const { start, end = source.size } = descriptor.parent ?? descriptor;
      const cursor = new Cursor(source, signal, (position) =>
        onProgress?.(Math.min(Math.max((position - start) / (end - start), 0), 1)),
      );
      const grid = await readGrid(cursor, descriptor, metadata, notices).catch(rename);
      onProgress?.(1);
      return grid;
    },
  }));
}

export async function readVdb(source: ByteSource, fileName: string, options: ReadOptions = {}): Promise<LeafGrid[]> {
  const grids = [];
  for (const { read } of await openVdb(source, fileName, options)) grids.push(await read(options));
  return grids;
}
