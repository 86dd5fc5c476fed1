import type { ByteSource } from '../../../base/bytes';
import { CapacityError, InputError } from '../../../base/errors';
import { formatCount } from '../../../base/format';
import { quote, withFileName } from '../../../base/naming';
import type { LeafGrid } from '../../../model/leaf-grid';
import type { ReadOptions } from '../../../model/points';
import { MAX_GRIDS } from '../../nvdb/container';
import { channelOf, MAX_NUMBERS } from '../../volume/leaf-collector';
import { restored } from '../../volume/recorded-frame';
import { orientationOf, reoriented } from '../../volume/transform';
import { Cursor } from './cursor';
import { CLASS_NAMES, NAME_SEPARATOR, UUID_BYTES, VDB_MAGIC } from './format';
import { readMetadata, readTransform, VALUE_FORMATS } from './properties';
import { TreeReader, type TreeType } from './tree';

/** From OpenVDB 1.0 to 13. */
const FILE_VERSIONS = { oldest: 222, newest: 225 } as const;

type Content = Pick<LeafGrid, 'origins' | 'masks' | 'channels' | 'background' | 'notices'>;

async function readHeader(cursor: Cursor): Promise<{ hasOffsets: boolean; count: number }> {
  if ((await cursor.int64()) !== VDB_MAGIC) throw new InputError('is not an OpenVDB file');
  const version = await cursor.uint32();
  const { oldest, newest } = FILE_VERSIONS;
  if (version < oldest || version > newest)
    throw new InputError(`has OpenVDB file version ${version}, and only ${oldest} to ${newest} can be read`);
  cursor.skip(8);
  const [hasOffsets] = await cursor.bytes(1);
  cursor.skip(UUID_BYTES);
  await readMetadata(cursor);
  const count = await cursor.uint32();
  if (count === 0) throw new InputError('holds no grids');
  if (count > MAX_GRIDS) throw new InputError(`claims ${count} grids; the limit is ${MAX_GRIDS}`);
  return { hasOffsets: hasOffsets !== 0, count };
}

function treeType(name: string): TreeType | undefined {
  const [, value, half] = /^Tree_([a-z0-9]+)_5_4_3(_HalfFloat)?$/.exec(name) ?? [];
  const format = VALUE_FORMATS.get(value);
  const leaf = value === 'bool' || value === 'mask' ? value : 'values';
  return format && { format, leaf, half: Boolean(half) && format.scalar.startsWith('f') };
}

async function readContent(cursor: Cursor, type: TreeType, compression: number): Promise<Content> {
  const { numbers, ...tree } = await new TreeReader(cursor, type, compression).read();
  const notices: string[] = [];
  const format = type.half ? { ...type.format, scalar: 'f16' as const } : type.format;
  return { ...tree, notices, channels: type.leaf === 'mask' ? [] : [channelOf('value', format, numbers, notices)] };
}

async function readGrids(cursor: Cursor): Promise<LeafGrid[]> {
  const { hasOffsets, count } = await readHeader(cursor);
  const grids: LeafGrid[] = [];
  const contents = new Map<string, Content>();
  const unread: string[] = [];
  let numbers = 0;
  for (let index = 0; index < count; index++) {
    const uniqueName = await cursor.text();
    const [name] = uniqueName.split(NAME_SEPARATOR);
    const typeName = await cursor.text();
    const parent = await cursor.text();
    cursor.skip(16);
    const end = await cursor.int64();
    const type = treeType(typeName);
    if (!type) {
      unread.push(`grid ${quote(name)} has type ${quote(typeName)}, which cannot be read`);
      if (!hasOffsets) throw new InputError(unread[0]);
      cursor.skip(end - cursor.position);
      continue;
    }

    const compression = await cursor.uint32();
    const metadata = await readMetadata(cursor);
    const orientation = orientationOf(restored(await readTransform(cursor), metadata));
    // An instance shares the tree of an earlier grid.
    const content = parent ? contents.get(parent) : await readContent(cursor, type, compression);
    if (!content) throw new InputError(`is damaged: grid ${quote(name)} is an instance of a grid that is missing`);
    if (hasOffsets && end !== cursor.position)
      throw new InputError(`is damaged: grid ${quote(name)} does not end where it claims to`);
    contents.set(uniqueName, content);

    numbers += Math.max(content.masks.length, content.channels.at(0)?.values.length ?? 0);
    if (numbers > MAX_NUMBERS)
      throw new CapacityError(`its grids together pass the limit of ${formatCount(MAX_NUMBERS)} values`);
    const volumeClass = (['levelSet', 'fog'] as const).find((key) => CLASS_NAMES[key] === metadata.class) ?? 'unknown';
    const { voxelSize, origin } = orientation;
    grids.push(reoriented({ name, voxelSize, origin, volumeClass, metadata, ...content }, orientation));
  }
  if (grids.length === 0) throw new InputError(unread[0]);
  return grids.with(0, {
    ...grids[0],
    notices: [...grids[0].notices, ...unread.map((cause) => `The file's ${cause}.`)],
  });
}

/** The grids of an OpenVDB file. Those of other types, such as points, are named in the first grid's notices. */
export async function readVdb(
  source: ByteSource,
  fileName: string,
  { signal, onProgress }: ReadOptions = {},
): Promise<LeafGrid[]> {
  const cursor = new Cursor(source, (position) => {
    signal?.throwIfAborted();
    onProgress?.(position / source.size);
  });
  const grids = await readGrids(cursor).catch((error: unknown) => Promise.reject(withFileName(fileName, error)));
  onProgress?.(1);
  return grids;
}
