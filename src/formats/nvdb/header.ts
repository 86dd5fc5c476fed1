import { getInt64, getUint64, viewOf } from '../../base/binary';
import { alignUp, type ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import type { Box } from '../../base/vec3';
import { cString, getIndexBox } from './binary';
import { type BlindBlock, nodeLayout } from './layout';
import { ALIGNMENT, BLIND, GRID, MAP, NAME_BYTES, ROOT } from './structs';
import {
  BLIND_CLASSES,
  BLIND_SEMANTICS,
  DATA_TYPES,
  formatVersion,
  GRID_CLASSES,
  GRID_FLAGS,
  type GridClass,
  type GridType,
  isCompatibleVersion,
  isGridType,
  MAGIC,
  packVersion,
  TYPE_INFO,
  valueBytes,
} from './types';

export type ChecksumMode = 'none' | 'partial' | 'full';

/** Stored in place of a half of the checksum that was not computed. */
export const NO_CHECKSUM = 0xffffffff;

export const MAX_BLIND_BLOCKS = 65535;
export const MAX_NAME_BYTES = 2 ** 20;

/** The release that gave blind records a value size. */
const SIZED_BLIND_VERSION = packVersion(32, 6, 0);

export interface StoredBlindBlock extends BlindBlock {
  /** From the start of the grid. */
  readonly offset: number;
}

/** What a grid says of itself. Offsets count from the start of the grid. */
export interface GridHeader {
  /** GridData and TreeData as stored. */
  readonly bytes: Uint8Array;
  readonly name: string;
  readonly type: GridType;
  readonly gridClass: GridClass;
  readonly version: number;
  readonly flags: number;
  readonly index: number;
  readonly count: number;
  readonly size: number;
  readonly checksum: { readonly mode: ChecksumMode; readonly head: number; readonly tail: number };
  /** The float64 map from index to world space; see `MAP`. */
  readonly map: readonly number[];
  readonly indexBounds: Box | null;
  readonly voxels: number;
  /** How many values an index grid addresses, or how many points a point grid has. */
  readonly valueCount: number;
  readonly leaves: number;
  readonly lowers: number;
  readonly uppers: number;
  readonly rootTiles: number;
  /** In lower nodes, upper nodes and the root. */
  readonly activeTiles: readonly number[];
  readonly root: number;
  readonly upper: number;
  readonly lower: number;
  readonly leaf: number;
  readonly blindMetadata: number;
  readonly blind: readonly StoredBlindBlock[];
}

/** A fault that makes a grid's bytes unsafe to follow. */
export class GridError extends InputError {
  /** @param check The check of `validate` that it fails. */
  constructor(
    message: string,
    readonly check: 'magic' | 'version' | 'header' | 'offsets' | 'counts' = 'offsets',
  ) {
    super(message);
  }
}

function checkRange(grid: ByteSource, offset: number, length: number, what: string): void {
  if (!(offset >= GRID.bytes && offset + length <= grid.size)) {
    throw new GridError(`the ${length} bytes of ${what} at offset ${offset} lie outside the grid's ${grid.size} bytes`);
  }
}

async function readChecked(grid: ByteSource, offset: number, length: number, what: string): Promise<Uint8Array> {
  checkRange(grid, offset, length, what);
  return grid.read(offset, Math.min(alignUp(length, ALIGNMENT), grid.size - offset));
}

async function readBlindBlocks(grid: ByteSource, head: DataView): Promise<StoredBlindBlock[]> {
  const count = head.getUint32(GRID.blindCount, true);
  if (count === 0) return [];
  if (count > MAX_BLIND_BLOCKS)
    throw new GridError(`the grid claims ${count} blind blocks; the limit is ${MAX_BLIND_BLOCKS}`);
  const start = getInt64(head, GRID.blindOffset);
  const bytes = await readChecked(grid, start, count * BLIND.bytes, 'blind metadata');
  const view = viewOf(bytes);
  const sized = head.getUint32(GRID.version, true) >= SIZED_BLIND_VERSION;
  return Array.from({ length: count }, (_, index) => {
    const at = index * BLIND.bytes;
    const dataType = DATA_TYPES.at(view.getUint32(at + BLIND.dataType, true)) ?? 'Unknown';
    const block = {
      name: cString(bytes.subarray(at + BLIND.name, at + BLIND.bytes)),
      offset: start + at + getInt64(view, at + BLIND.dataOffset),
      valueCount: getUint64(view, at + BLIND.valueCount),
      valueSize: sized ? view.getUint32(at + BLIND.valueSize, true) : valueBytes(TYPE_INFO[dataType]),
      semantic: BLIND_SEMANTICS.at(view.getUint32(at + BLIND.semantic, true)) ?? 'Unknown',
      dataClass: BLIND_CLASSES.at(view.getUint32(at + BLIND.dataClass, true)) ?? 'Unknown',
      dataType,
    };
    checkRange(grid, block.offset, block.valueCount * block.valueSize, `blind block ${index}`);
    return block;
  });
}

async function readName(grid: ByteSource, head: Uint8Array, blind: readonly StoredBlindBlock[]): Promise<string> {
  const block = blind.find(({ dataClass }) => dataClass === 'GridName');
  if (!block || !(viewOf(head).getUint32(GRID.flags, true) & GRID_FLAGS.longName)) {
    return cString(head.subarray(GRID.name, GRID.name + NAME_BYTES));
  }
  if (block.valueCount > MAX_NAME_BYTES) throw new GridError(`the grid's name is longer than ${MAX_NAME_BYTES} bytes`);
  return cString((await readChecked(grid, block.offset, block.valueCount, 'the name')).subarray(0, block.valueCount));
}

export function checkVersion(version: number): void {
  if (isCompatibleVersion(version)) return;
  throw new GridError(
    `it was written by NanoVDB ${formatVersion(version)}, and only versions 32.x can be read`,
    'version',
  );
}

function readType(view: DataView): GridType {
  const magic = view.getBigUint64(GRID.magic, true);
  if (magic !== MAGIC.grid && magic !== MAGIC.shared)
    throw new GridError("the grid does not begin with NanoVDB's magic number", 'magic');
  checkVersion(view.getUint32(GRID.version, true));
  const code = view.getUint32(GRID.type, true);
  const type = DATA_TYPES.at(code);
  if (!type || !isGridType(type))
    throw new GridError(`the grid's value type (${type ?? code}) is not one that NanoVDB implements`, 'header');
  return type;
}

function readChecksum(view: DataView): GridHeader['checksum'] {
  const head = view.getUint32(GRID.headChecksum, true);
  const tail = view.getUint32(GRID.tailChecksum, true);
  return { mode: tail !== NO_CHECKSUM ? 'full' : head !== NO_CHECKSUM ? 'partial' : 'none', head, tail };
}

/** Parses a grid's header, and checks that every section it names lies inside the grid. */
export async function readGridHeader(grid: ByteSource): Promise<GridHeader> {
  if (grid.size < GRID.bytes + ALIGNMENT) throw new GridError(`${grid.size} bytes are too few for a grid`);
  const start = await grid.read(0, GRID.bytes + ALIGNMENT);
  const view = viewOf(start);
  const type = readType(view);
  const size = getUint64(view, GRID.size);
  if (size !== grid.size) throw new GridError(`the grid claims ${size} bytes but has ${grid.size}`);

  const perLevel = (at: number) => [0, 1, 2].map((level) => view.getUint32(at + 4 * level, true));
  const [leaves, lowers, uppers] = perLevel(GRID.nodeCounts);
  const [leaf, lower, upper, root] = [0, 1, 2, 3].map(
    (level) => GRID.tree + getInt64(view, GRID.nodeOffsets + 8 * level),
  );
  const rootView = viewOf(
    root === GRID.bytes ? start.subarray(root) : await readChecked(grid, root, ALIGNMENT, 'the root'),
  );
  const rootTiles = rootView.getUint32(ROOT.tileCount, true);
  const nodes = nodeLayout(type);
  checkRange(grid, root, nodes.rootBytes + rootTiles * nodes.rootTileBytes, 'the root');
  if (uppers) checkRange(grid, upper, uppers * nodes.upperBytes, 'upper nodes');
  if (lowers) checkRange(grid, lower, lowers * nodes.lowerBytes, 'lower nodes');
  if (leaves) checkRange(grid, leaf, leaves * nodes.leafBytes, 'leaves');

  const blind = await readBlindBlocks(grid, view);
  return {
    bytes: start.subarray(0, GRID.bytes),
    name: await readName(grid, start, blind),
    type,
    gridClass: GRID_CLASSES.at(view.getUint32(GRID.gridClass, true)) ?? 'Unknown',
    version: view.getUint32(GRID.version, true),
    flags: view.getUint32(GRID.flags, true),
    index: view.getUint32(GRID.index, true),
    count: view.getUint32(GRID.count, true),
    size,
    checksum: readChecksum(view),
    map: Array.from({ length: MAP.length }, (_, position) => view.getFloat64(GRID.mapF64 + 8 * position, true)),
    indexBounds: getIndexBox(rootView, ROOT.bounds),
    voxels: getUint64(view, GRID.voxels),
    valueCount: getUint64(view, GRID.data1),
    leaves,
    lowers,
    uppers,
    rootTiles,
    activeTiles: perLevel(GRID.tileCounts),
    root,
    upper,
    lower,
    leaf,
    blindMetadata: getInt64(view, GRID.blindOffset),
    blind,
  };
}
