import { InputError } from '../../../base/errors';
import { quote } from '../../../base/naming';
import { Progress, streamOf, type StreamOptions } from '../../../base/streams';
import { vec3 } from '../../../base/vec3';
import { type Metadata, typedValue } from '../../../model/metadata';
import { type Affine, homogeneous } from '../../../model/placement';
import { ByteWriter } from '../../bytes/byte-writer';
import type { GridBytes } from '../../nvdb/container';
import { crc32 } from '../../nvdb/crc32';
import type { GridDescription } from '../../nvdb/head';
import { type GridHeader, readGridHeader } from '../../nvdb/header';
import { LEAF_VOXELS, LOWER_SLOTS, UPPER_SLOTS } from '../../nvdb/structs';
import { treeBytes } from '../../nvdb/tree';
import { type GridClass, type GridType, TYPE_INFO, valueBytes } from '../../nvdb/types';
import { affineOf } from '../../volume/transform';
import { turnedUp, type UpConversion } from '../../volume/up-axis';
import { CLASS_NAMES, COMPRESSION, NAME_SEPARATOR, VDB_MAGIC } from '../read/format';
import { encodeTree } from './tree';

export interface VdbOptions extends StreamOptions {
  readonly codec?: 'none' | 'zip';
  /** For each grid, such as an origin shift or a coordinate system. */
  readonly metadata?: readonly Metadata[];
  /** Turns the transform. Voxel indices and values stay as they are. */
  readonly upAxis?: UpConversion;
}

/** What OpenVDB 4 to 12 write, and every later release reads. */
const FILE_VERSION = 224;
const LIBRARY_VERSION = [10, 0];

/** About what a grid's name, metadata and transform take. */
const PROPERTY_BYTES = 600;

const TREE_TYPES: Partial<Record<GridType, string>> = { Float: 'Tree_float_5_4_3', Vec3f: 'Tree_vec3s_5_4_3' };
const GRID_CLASS_NAMES: Partial<Record<GridClass, string>> = {
  LevelSet: CLASS_NAMES.levelSet,
  FogVolume: CLASS_NAMES.fog,
  Staggered: 'staggered',
};

/** Readers use it to notice that a file has changed. Made of the headers, it keeps the same export the same bytes. */
function fileId(headers: readonly GridHeader[]): string {
  const words = [0, 1, 2, 3].map((seed) => headers.reduce((crc, { bytes }) => crc32(bytes, crc), seed));
  const digits = words.map((word) => word.toString(16).padStart(8, '0')).join('');
  return digits.replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

function writeMetadata(out: ByteWriter, header: GridHeader, voxels: number, extra: Metadata = {}): void {
  const { name, gridClass, indexBounds } = header;
  const entries = new Map<string, [type: string, value: ByteWriter]>();
  const own = { name, class: GRID_CLASS_NAMES[gridClass] ?? CLASS_NAMES.unknown, creator: 'Voxleaf' };
  for (const [key, value] of Object.entries<Metadata[string]>({ ...extra, ...own })) {
    const { type, bytes } = typedValue(value);
    entries.set(key, [type, new ByteWriter().bytes(bytes)]);
  }
  entries.set('file_voxel_count', ['int64', new ByteWriter().int64(voxels)]);
  if (indexBounds) {
    entries.set('file_bbox_min', ['vec3i', new ByteWriter().int32(...indexBounds.min)]);
    entries.set('file_bbox_max', ['vec3i', new ByteWriter().int32(...indexBounds.max)]);
  }
  out.int32(entries.size);
  for (const [key, [type, value]] of entries)
    out.sizedText(key).sizedText(type).int32(value.length).bytes(value.take());
}

function writeTransform(out: ByteWriter, affine: Affine): void {
  const { matrix, translation } = affine;
  if (matrix.some((value, at) => at % 4 !== 0 && value !== 0)) {
    out.sizedText('AffineMap').float64(...homogeneous(affine));
    return;
  }
  const scale = vec3((axis) => matrix[4 * axis]);
  out.sizedText(scale.every((size) => size === scale[0]) ? 'UniformScaleTranslateMap' : 'ScaleTranslateMap');
  out.float64(...translation, ...scale, ...scale.map(Math.abs));
  out.float64(
    ...scale.map((size) => 1 / size),
    ...scale.map((size) => (1 / size) ** 2),
    ...scale.map((size) => 0.5 / size),
  );
}

/** As OpenVDB does, numbers the names that are empty or repeated. */
function uniqueNames(names: readonly string[]): string[] {
  const totals = new Map<string, number>();
  const numbers = names.map((name) => {
    const number = totals.get(name) ?? 0;
    totals.set(name, number + 1);
    return number;
  });
  return names.map((name, index) => (name && totals.get(name) === 1 ? name : name + NAME_SEPARATOR + numbers[index]));
}

function treeTypeOf({ name, type }: GridHeader): string {
  const treeType = TREE_TYPES[type];
  if (!treeType)
    throw new InputError(`The grid ${quote(name)} has type ${type}; only Float and Vec3f grids can be saved as .vdb.`);
  return treeType;
}

async function* vdbChunks(grids: readonly GridBytes[], options: VdbOptions): AsyncGenerator<Uint8Array> {
  const headers: GridHeader[] = [];
  for (const grid of grids) headers.push(await readGridHeader(grid));
  const treeTypes = headers.map(treeTypeOf);
  const names = uniqueNames(headers.map(({ name }) => name));
  const progress = new Progress(
    headers.reduce((sum, header) => sum + treeBytes(header), 0),
    options,
  );
  const zip = options.codec === 'zip';

  const hasGridOffsets = 1;
  const fileMetadataCount = 0;
  const out = new ByteWriter()
    .int64(VDB_MAGIC)
    .int32(FILE_VERSION, ...LIBRARY_VERSION)
    .bytes([hasGridOffsets]);
  out.text(fileId(headers)).int32(fileMetadataCount, grids.length);
  let written = 0;
  for (const [index, header] of headers.entries()) {
    const tree = await encodeTree(grids[index], header, zip, progress, options.signal);
    const properties = new ByteWriter().int32(COMPRESSION.activeMask | (zip ? COMPRESSION.zip : 0));
    writeMetadata(properties, header, tree.voxels, options.metadata?.[index]);
    writeTransform(properties, turnedUp(affineOf(header), options.upAxis));

    const instanceParent = '';
    out.sizedText(names[index]).sizedText(treeTypes[index]).sizedText(instanceParent);
    const gridStart = written + out.length + 3 * 8;
    const buffersStart = gridStart + properties.length + tree.topologyBytes;
    written = buffersStart + tree.bufferBytes;
    yield out.int64(gridStart, buffersStart, written).bytes(properties.take()).take();
    yield* tree.chunks();
  }
  if (out.length) yield out.take();
}

/** About the size of the file without a codec. It is more where inactive values differ, as in a level set. */
export function estimateVdbSize(grids: readonly GridDescription[]): number {
  const gridBytes = ({ type, gridClass, upperOrigins, lowers, leaves, voxels }: GridDescription) => {
    const branchMasks = 2 * (upperOrigins.length * UPPER_SLOTS + lowers * LOWER_SLOTS);
    const leafMasks = (gridClass === 'LevelSet' ? 3 : 2) * leaves * LEAF_VOXELS;
    return PROPERTY_BYTES + (branchMasks + leafMasks) / 8 + leaves + voxels * valueBytes(TYPE_INFO[type]);
  };
  return grids.reduce((sum, grid) => sum + gridBytes(grid), 0);
}

/** Converts NanoVDB float and Vec3f grids to an OpenVDB file, with their tiles and inactive values. */
export function writeVdb(grids: readonly GridBytes[], options: VdbOptions = {}): ReadableStream<Uint8Array> {
  return streamOf(vdbChunks(grids, options));
}
