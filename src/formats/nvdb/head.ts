import { setInt64, viewOf } from '../../base/binary';
import { alignUp } from '../../base/bytes';
import { AXES, type Axis, type Box, type Vec3 } from '../../base/vec3';
import { type Affine, inverted } from '../../model/placement';
import { setIndexBox, setRootKey } from './binary';
import { fusedMultiplyAdd } from './fma';
import { type BlindBlock, gridLayout, type GridLayout, nodeLayout } from './layout';
import { byOrigin } from './levels';
import { ALIGNMENT, BLIND, GRID, MAP, NAME_BYTES, ROOT, ROOT_TILE } from './structs';
import {
  BLIND_CLASSES,
  BLIND_SEMANTICS,
  DATA_TYPES,
  GRID_CLASSES,
  GRID_FLAGS,
  type GridClass,
  type GridType,
  MAGIC,
  VERSION,
} from './types';

/** A root entry with one value for 4096^3 voxels, such as the deep inside of a level set. */
export interface RootValueTile {
  readonly origin: Vec3;
  /** As stored. */
  readonly value: Uint8Array;
  readonly active?: boolean;
}

export interface GridDescription {
  readonly name: string;
  readonly type: GridType;
  readonly gridClass: GridClass;
  /** From indices to the world. */
  readonly transform: Affine;
  readonly indexBounds: Box | null;
  readonly voxels: number;
  readonly leaves: number;
  /** Of all the leaves, where their sizes vary. */
  readonly leafBytes?: number;
  readonly lowers: number;
  /** In file order: by signed x, then y, then z. */
  readonly upperOrigins: readonly Vec3[];
  readonly blind?: readonly BlindBlock[];
  readonly points?: number;
  /** As stored. */
  readonly background?: Uint8Array;
  /** Sets the flags that promise statistics, which the caller then writes. */
  readonly hasStats?: boolean;
  /** In any order. */
  readonly rootValueTiles?: readonly RootValueTile[];
  /** How many active tiles the lower and the upper nodes hold. */
  readonly activeTiles?: { readonly lower: number; readonly upper: number };
}

/** Offset and length are multiples of 32. */
export interface Piece {
  readonly offset: number;
  readonly bytes: Uint8Array<ArrayBuffer>;
}

const encoder = new TextEncoder();

/** Cuts a name that is too long between characters, and leaves room for the terminator. */
function writeName(bytes: Uint8Array, at: number, name: string): void {
  encoder.encodeInto(name, bytes.subarray(at, at + NAME_BYTES - 1));
}

function flagsOf({ hasStats }: GridDescription, longName: boolean): number {
  const { bounds, breadthFirst, minMax, mean, deviation } = GRID_FLAGS;
  return bounds | breadthFirst | (longName ? GRID_FLAGS.longName : 0) | (hasStats ? minMax | mean | deviation : 0);
}

/** One side of the world box as NanoVDB works it out: between voxel centres, from min to max + 1, with fused steps. */
function worldSide({ matrix, translation }: Affine, { min, max }: Box, row: Axis, isHigh: boolean): number {
  return AXES.reduceRight<number>((sum, column) => {
    const scale = matrix[3 * row + column];
    return scale === 0 ? sum : fusedMultiplyAdd(scale > 0 === isHigh ? max[column] + 1 : min[column], scale, sum);
  }, translation[row]);
}

function writeTransform(view: DataView, { transform, indexBounds }: GridDescription): void {
  const setMap = (position: number, value: number) => {
    view.setFloat32(GRID.mapF32 + 4 * position, value, true);
    view.setFloat64(GRID.mapF64 + 8 * position, value, true);
  };
  const { matrix, translation } = transform;
  const isUpright = matrix.every((value, at) => at % 4 === 0 || value === 0);
  const inverse = isUpright ? matrix.map((value) => (value ? 1 / value : 0)) : inverted(transform).matrix;
  matrix.forEach((value, at) => setMap(MAP.matrix + at, value));
  inverse.forEach((value, at) => setMap(MAP.inverse + at, value));
  setMap(MAP.taper, 1);
  for (const axis of AXES) {
    const shift = translation[axis];
    setMap(MAP.translation + axis, shift);
    // NanoVDB measures an upright voxel by mapping two corners.
    const size = isUpright
      ? matrix[4 * axis] + shift - shift
      : Math.hypot(...AXES.map((row) => matrix[3 * row + axis]));
    view.setFloat64(GRID.voxelSize + 8 * axis, Math.abs(size), true);
    const min = indexBounds ? worldSide(transform, indexBounds, axis, false) : Number.MAX_VALUE;
    const max = indexBounds ? worldSide(transform, indexBounds, axis, true) : -Number.MAX_VALUE;
    view.setFloat64(GRID.worldBox + 8 * axis, min, true);
    view.setFloat64(GRID.worldBox + 24 + 8 * axis, max, true);
  }
}

function writeGridData(view: DataView, grid: GridDescription, layout: GridLayout, longName: boolean): void {
  view.setBigUint64(GRID.magic, MAGIC.grid, true);
  setInt64(view, GRID.headChecksum, -1);
  view.setUint32(GRID.version, VERSION, true);
  view.setUint32(GRID.flags, flagsOf(grid, longName), true);
  view.setUint32(GRID.count, 1, true);
  setInt64(view, GRID.size, layout.size);
  writeTransform(view, grid);
  view.setUint32(GRID.gridClass, GRID_CLASSES.indexOf(grid.gridClass), true);
  view.setUint32(GRID.type, DATA_TYPES.indexOf(grid.type), true);
  setInt64(view, GRID.blindOffset, layout.blindMetadata);
  view.setUint32(GRID.blindCount, layout.blind.length, true);
  setInt64(view, GRID.data1, grid.type === 'OnIndex' ? grid.voxels + 1 : (grid.points ?? 0));
}

function writeTreeData(view: DataView, grid: GridDescription, layout: GridLayout): void {
  const activeRootTiles = grid.rootValueTiles?.filter((tile) => tile.active).length ?? 0;
  const offsets = [layout.leaf, layout.lower, layout.upper, layout.root];
  const nodeCounts = [grid.leaves, grid.lowers, grid.upperOrigins.length];
  const tileCounts = [grid.activeTiles?.lower ?? 0, grid.activeTiles?.upper ?? 0, activeRootTiles];
  offsets.forEach((offset, level) => setInt64(view, GRID.nodeOffsets + 8 * level, offset - GRID.tree));
  nodeCounts.forEach((count, level) => view.setUint32(GRID.nodeCounts + 4 * level, count, true));
  tileCounts.forEach((count, level) => view.setUint32(GRID.tileCounts + 4 * level, count, true));
  setInt64(view, GRID.voxels, grid.voxels);
}

function writeRoot(bytes: Uint8Array, grid: GridDescription, { root, upper }: GridLayout): void {
  const nodes = nodeLayout(grid.type);
  const view = viewOf(bytes);
  const tiles: (RootValueTile | { origin: Vec3; child: number })[] = grid.upperOrigins.map((origin, index) => ({
    origin,
    child: upper - root + index * nodes.upperBytes,
  }));
  for (const tile of grid.rootValueTiles ?? []) tiles.push(tile);
  if (grid.rootValueTiles) tiles.sort(byOrigin);

  setIndexBox(view, root + ROOT.bounds, grid.indexBounds);
  view.setUint32(root + ROOT.tileCount, tiles.length, true);
  if (grid.background) bytes.set(grid.background, root + nodes.rootBackgroundOffset);
  tiles.forEach((tile, index) => {
    const at = root + nodes.rootBytes + index * nodes.rootTileBytes;
    setRootKey(view, at + ROOT_TILE.key, tile.origin);
    if ('child' in tile) {
      setInt64(view, at + ROOT_TILE.child, tile.child);
    } else {
      view.setUint32(at + ROOT_TILE.active, tile.active ? 1 : 0, true);
      bytes.set(tile.value, at + nodes.rootTileValueOffset);
    }
  });
}

function blindMetadataPiece({ blind, blindData, blindMetadata }: GridLayout): Piece {
  const bytes = new Uint8Array(blind.length * BLIND.bytes);
  const view = viewOf(bytes);
  blind.forEach((block, index) => {
    const at = index * BLIND.bytes;
    setInt64(view, at + BLIND.dataOffset, blindData[index] - blindMetadata - at);
    setInt64(view, at + BLIND.valueCount, block.valueCount);
    view.setUint32(at + BLIND.valueSize, block.valueSize, true);
    view.setUint32(at + BLIND.semantic, BLIND_SEMANTICS.indexOf(block.semantic), true);
    view.setUint32(at + BLIND.dataClass, BLIND_CLASSES.indexOf(block.dataClass), true);
    view.setUint32(at + BLIND.dataType, DATA_TYPES.indexOf(block.dataType), true);
    writeName(bytes, at + BLIND.name, block.name);
  });
  return { offset: blindMetadata, bytes };
}

function longNamePiece(name: string, { blind, blindData }: GridLayout): Piece {
  const last = blind.length - 1;
  const bytes = new Uint8Array(alignUp(blind[last].valueCount, ALIGNMENT));
  encoder.encodeInto(name, bytes);
  return { offset: blindData[last], bytes };
}

/**
 * Every byte of a grid that is neither a node below the root nor the payload of a given blind block. The grid has the
 * current magic, index 0 of 1 and no checksum; `writeContainer` changes those.
 */
export function describeGrid(description: GridDescription): { layout: GridLayout; pieces: Piece[] } {
  const { type, name, leaves, leafBytes, lowers, blind } = description;
  const uppers = description.upperOrigins.length;
  const rootTiles = uppers + (description.rootValueTiles?.length ?? 0);
  const layout = gridLayout({ type, rootTiles, uppers, lowers, leaves, leafBytes, name, blind });
  const longName = layout.blind.length > (blind?.length ?? 0);

  const bytes = new Uint8Array(layout.upper);
  const view = viewOf(bytes);
  writeName(bytes, GRID.name, name);
  writeGridData(view, description, layout, longName);
  writeTreeData(view, description, layout);
  writeRoot(bytes, description, layout);

  const pieces = [{ offset: 0, bytes }];
  if (layout.blind.length) pieces.push(blindMetadataPiece(layout));
  if (longName) pieces.push(longNamePiece(name, layout));
  return { layout, pieces };
}
