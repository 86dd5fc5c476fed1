import type { ByteSource } from '../../base/bytes';
import { withFileName } from '../../base/naming';
import type { StreamOptions } from '../../base/streams';
import { COUNT, type StoredType } from '../../model/channel';
import type { LeafChannel, LeafGrid } from '../../model/leaf-grid';
import { type Metadata, NOTES } from '../../model/metadata';
import { CLASS_NAMES } from '../vdb/read/format';
import { withComponentsJoined } from '../volume/components';
import { entryCount, fileGrid, type GridContent, OWN } from '../volume/file-grid';
import { affineOf } from '../volume/transform';
import { channelOf } from '../volume/words';
import {
  dataBlocks,
  findMetadata,
  findTables,
  leftOut,
  readChannel,
  readTable,
  rowsAt,
  type Table,
} from './blind-channels';
import type { GridBytes } from './container';
import { decodeTree, NO_VALUES, WHOLE_NUMBERS } from './decode-tree';
import { type GridHeader, readGridHeader } from './header';
import { isPointGrid } from './leaf-values';
import { splitTensor } from './tensor-columns';
import { type GridType, isIndexType, TYPE_INFO } from './types';

const STORED: Partial<Record<GridType, StoredType>> = {
  Boolean: 'bool',
  Fp4: 'fp4',
  Fp8: 'fp8',
  Fp16: 'fp16',
  FpN: 'fpn',
};

/** OpenVDB's names for the classes that say something of a grid's values. */
const CLASSES: Readonly<Record<string, string | undefined>> = {
  LevelSet: CLASS_NAMES.levelSet,
  FogVolume: CLASS_NAMES.fog,
  Staggered: 'staggered',
};

/** An index grid has a class of its own, and leaves that of its values to its first channel. */
function classOf({ gridClass, blind }: GridHeader): string | undefined {
  return CLASSES[gridClass === 'IndexGrid' ? (blind.at(0)?.semantic ?? '') : gridClass];
}

interface Decoded {
  readonly content: GridContent;
  readonly metadata: Metadata;
}

/** The grid's own values where its inactive voxels have indices too, and so values. */
async function lookedUp(grid: ByteSource, header: GridHeader, table: Table, options: StreamOptions) {
  const stored = await readTable(grid, table, options.signal);
  const lookUp = (indices: Int32Array) => rowsAt(stored, table, indices);
  const { words, inside, inactive } = await decodeTree(grid, header, table, { ...options, lookUp });
  return { inside, inactive, channel: channelOf(OWN, table, words) };
}

async function decodeIndexed(
  grid: ByteSource,
  header: GridHeader,
  metadata: Metadata,
  options: StreamOptions,
): Promise<Decoded> {
  const notices: string[] = [];
  const tables = (await findTables(grid, header, notices)).map((table, index) =>
    index === 0 && classOf(header) ? { ...table, name: OWN } : table,
  );
  const { words, origins, masks, tiles } = await decodeTree(
    grid,
    header,
    tables.length ? WHOLE_NUMBERS : NO_VALUES,
    options,
  );
  const tileRows = tiles.reduce((sum, layer) => sum + entryCount(layer), 0);
  const indices = { values: words.values, rest: words.rest.subarray(0, 1 + tileRows) };
  const channels: LeafChannel[] = [];
  for (const table of tables) channels.push(await readChannel(grid, table, indices, options.signal));
  const content = { origins, masks, tiles, channels, notices };

  const own = tables.findIndex(({ name }) => name === OWN);
  const indexed = {
    content: { ...content, channels: withComponentsJoined(channels, metadata) },
    metadata: { [NOTES.container]: 'index', ...metadata },
  };
  if (own < 0) return indexed;
  const { shape } = tables[own];
  if (shape) {
    const others = Object.fromEntries(Object.entries(metadata).filter(([key]) => key !== 'columns'));
    const split = splitTensor(channels[own], metadata);
    const notes = { [NOTES.container]: 'tensor', [NOTES.tensorShape]: shape.join() };
    return split
      ? {
          content: { ...content, channels: channels.toSpliced(own, 1, ...split) },
          metadata: { ...others, [NOTES.container]: 'tensor' },
        }
      : { content, metadata: { ...metadata, ...notes } };
  }
  if (words.rest.length === indices.rest.length) return indexed;
  const { channel, ...layers } = await lookedUp(grid, header, tables[own], options);
  return {
    content: { ...content, ...layers, channels: withComponentsJoined(channels.with(own, channel), metadata) },
    metadata,
  };
}

async function decodeValues(
  grid: ByteSource,
  header: GridHeader,
  metadata: Metadata,
  options: StreamOptions,
): Promise<Decoded> {
  const { type } = header;
  if (isPointGrid(header)) {
    const { words, ...tree } = await decodeTree(grid, header, WHOLE_NUMBERS, options);
    return { content: { ...tree, channels: [channelOf(COUNT.name, WHOLE_NUMBERS, words)], notices: [] }, metadata };
  }
  const notices = dataBlocks(header).map(leftOut);
  const { words, ...tree } = await decodeTree(grid, header, type === 'Mask' ? NO_VALUES : TYPE_INFO[type], options);
  if (type === 'Mask')
    return { content: { ...tree, channels: [], notices }, metadata: { ...metadata, [NOTES.container]: 'mask' } };
  const channel = { ...channelOf(OWN, TYPE_INFO[type], words), ...(STORED[type] && { stored: STORED[type] }) };
  return { content: { ...tree, channels: [channel], notices }, metadata };
}

/** A grid of any type in host memory, with all its values, its transform and its metadata. */
export async function decodeGrid(grid: GridBytes, options: StreamOptions = {}): Promise<LeafGrid> {
  try {
    const header = await readGridHeader(grid);
    const label = classOf(header);
    const recorded = { ...(await findMetadata(grid, header)), ...(label && { class: label }) };
    const decode = isIndexType(header.type) ? decodeIndexed : decodeValues;
    const { content, metadata } = await decode(grid, header, recorded, options);
    return fileGrid(header.name, affineOf(header), metadata, content);
  } catch (error) {
    throw grid.fileName === undefined ? error : withFileName(grid.fileName, error);
  }
}
