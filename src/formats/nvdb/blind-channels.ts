import { getInt64, viewOf } from '../../base/binary';
import { alignUp, type ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import { quote } from '../../base/naming';
import { type LeafChannel, mapRows, type Rows } from '../../model/leaf-grid';
import type { Metadata } from '../../model/metadata';
import { OWN } from '../volume/file-grid';
import { allocateWords, channelOf, wordsOf, wordsPerValue } from '../volume/words';
import type { GridHeader, StoredBlindBlock } from './header';
import { METADATA_BLOCK, readMetadata } from './metadata';
import { ALIGNMENT } from './structs';
import { type Scalar, SCALAR_BYTES, TYPE_INFO, valueBytes, type ValueFormat } from './types';
import { windows } from './windows';

/** An array with one row for each of an index grid's values. */
export interface Table extends ValueFormat {
  readonly name: string;
  readonly offset: number;
  readonly rows: number;
  /** The index that row 0 stands for. A tensor has no row for the background, index 0. */
  readonly firstIndex: number;
  /** Of a tensor: the lengths of its axes after the first. */
  readonly shape?: readonly number[];
  /** Where the scalar does not tell. */
  readonly stored?: 'bool';
}

export const TENSOR_PREFIX = 'fvdb_jdata';
const MAX_TENSOR_RANK = 64;

/** PyTorch's names for its types, in Python and in C++. */
const TENSOR_SCALARS = new Map(
  Object.entries({
    f16: ['float16', 'half'],
    bf16: ['bfloat16'],
    f32: ['float32', 'float'],
    f64: ['float64', 'double'],
    u8: ['uint8', 'byte', 'bool'],
    u16: ['uint16'],
    u32: ['uint32'],
    u64: ['uint64'],
    i8: ['int8', 'char'],
    i16: ['int16', 'short'],
    i32: ['int32', 'int'],
    i64: ['int64', 'long'],
  } satisfies Record<Scalar, string[]>).flatMap(([scalar, names]) => names.map((name) => [name, scalar as Scalar])),
);

/** fVDB stores a tensor as its rank, its shape, then its rows. */
async function tensorTable(grid: ByteSource, block: StoredBlindBlock): Promise<Table | undefined> {
  const dtype = block.name.slice(TENSOR_PREFIX.length).toLowerCase();
  const scalar = TENSOR_SCALARS.get(dtype);
  if (!scalar) return undefined;
  const size = block.valueCount * block.valueSize;
  const view = viewOf(
    await grid.read(block.offset, Math.min(grid.size - block.offset, 8 * MAX_TENSOR_RANK + ALIGNMENT)),
  );
  const rank = size < 8 ? 0 : getInt64(view, 0);
  const shapeBytes = 8 * (rank + 1);
  const damaged = new InputError("the shape of the grid's fVDB tensor does not fit its data");
  if (rank < 1 || rank > MAX_TENSOR_RANK || shapeBytes > size) throw damaged;
  const [rows, ...rest] = Array.from({ length: rank }, (_, axis) => getInt64(view, 8 * (axis + 1)));
  const components = rest.reduce((product, length) => product * length, 1);
  if (Math.min(rows, ...rest) < 0 || !(shapeBytes + rows * components * SCALAR_BYTES[scalar] <= size)) throw damaged;
  const table = { name: OWN, scalar, components, offset: block.offset + shapeBytes, rows, firstIndex: 1, shape: rest };
  return dtype === 'bool' ? { ...table, stored: dtype } : table;
}

function arrayTable(block: StoredBlindBlock, header: GridHeader): Table | undefined {
  const { scalar, components } = TYPE_INFO[block.dataType];
  const isChannel =
    block.dataClass === 'ChannelArray' || (block.valueCount === header.valueCount && header.valueCount > 0);
  if (!isChannel || block.dataType === 'Unknown' || block.valueSize !== valueBytes({ scalar, components }))
    return undefined;
  return { name: block.name, scalar, components, offset: block.offset, rows: block.valueCount, firstIndex: 0 };
}

/** Blocks other than the grid's name, its metadata and the bare tensor shape that fVDB adds to value grids. */
export function dataBlocks({ blind }: GridHeader): StoredBlindBlock[] {
  return blind.filter(
    ({ dataClass, name }) => dataClass !== 'GridName' && ![TENSOR_PREFIX, METADATA_BLOCK].includes(name),
  );
}

/** The metadata has a block of its own, or else follows the rows of an fVDB tensor. */
export async function findMetadata(grid: ByteSource, { blind }: GridHeader): Promise<Metadata | undefined> {
  const block = blind.findLast(({ name }) => name === METADATA_BLOCK || name.startsWith(TENSOR_PREFIX));
  if (!block) return undefined;
  const tensor = block.name === METADATA_BLOCK ? undefined : await tensorTable(grid, block);
  const start = tensor ? tensor.offset + tensor.rows * valueBytes(tensor) : block.offset;
  return readMetadata(grid, start, block.offset + block.valueCount * block.valueSize);
}

export function leftOut({ name }: StoredBlindBlock): string {
  return `The blind data ${quote(name)} does not hold a number for each voxel, and was left out.`;
}

/** The blind blocks of an index grid that hold per-voxel values. */
export async function findTables(grid: ByteSource, header: GridHeader, notices: string[]): Promise<Table[]> {
  const blocks = dataBlocks(header);
  // Otherwise many records could name the same bytes, and make a small file fill the memory.
  if (blocks.reduce((sum, block) => sum + block.valueCount * block.valueSize, 0) > grid.size) {
    throw new InputError("the grid's blind blocks overlap");
  }
  const tables = [];
  for (const block of blocks) {
    const table = block.name.startsWith(TENSOR_PREFIX) ? await tensorTable(grid, block) : arrayTable(block, header);
    if (table?.components) tables.push(table);
    else notices.push(leftOut(block));
  }
  return tables;
}

/** The words of all of a table's rows. */
export async function readTable(grid: ByteSource, table: Table, signal?: AbortSignal): Promise<Int32Array> {
  const { scalar, offset, rows } = table;
  const words = allocateWords(rows * wordsPerValue(table));
  const end = offset + rows * valueBytes(table);
  // A grid on the GPU is read in whole 32-byte units.
  let at = offset - (offset % ALIGNMENT);
  let filled = 0;
  if (offset % SCALAR_BYTES[scalar] !== 0) throw new InputError("the grid's blind data is misaligned");
  for await (const bytes of windows(grid, at, alignUp(end, ALIGNMENT), signal)) {
    const part = wordsOf(bytes.subarray(Math.max(offset - at, 0), end - at), scalar);
    words.set(part, filled);
    filled += part.length;
    at += bytes.length;
  }
  return words;
}

/** The row of `stored` for each of `indices`, or zeros where the table has none. */
export function rowsAt(stored: Int32Array, table: Table, indices: Int32Array): Int32Array {
  const width = wordsPerValue(table);
  const words = allocateWords(indices.length * width);
  for (let entry = 0; entry < indices.length; entry++) {
    const row = indices[entry] - table.firstIndex;
    if (row < 0 || row >= table.rows) continue;
    for (let word = 0; word < width; word++) words[entry * width + word] = stored[row * width + word];
  }
  return words;
}

/** The table's row for each of `indices`. */
export async function readChannel(
  grid: ByteSource,
  table: Table,
  indices: Rows<Int32Array>,
  signal?: AbortSignal,
): Promise<LeafChannel> {
  const { name, rows, firstIndex, stored } = table;
  const missing = indices.values.find((index) => index < firstIndex || index - firstIndex >= rows);
  if (missing !== undefined)
    throw new InputError(
      `the grid has index ${missing >>> 0}, which its channel ${quote(name)} of ${rows} values lacks`,
    );
  const words = await readTable(grid, table, signal);
  return {
    ...channelOf(
      name,
      table,
      mapRows(indices, (part) => rowsAt(words, table, part)),
    ),
    ...(stored && { stored }),
  };
}
