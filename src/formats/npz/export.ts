import { asBytes } from '../../base/binary';
import { readAhead } from '../../base/read-ahead';
import { measure, Progress, streamOf, type StreamOptions } from '../../base/streams';
import { AXES } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { homogeneous } from '../../model/placement';
import { downloadLeaves } from '../../tree/download';
import { withoutTiles } from '../../tree/tiles/expand';
import { voxelIndices } from '../../tree/voxel-indices';
import { arrayColumns, bytesPerValue, distinctNames, readRows } from '../arrays/values';
import { type ZipEntry, zipped } from '../compression/zip';
import type { ExportedGrid, Exporter } from '../exported';
import { npyHeader } from '../npy/write-header';
import { runsOf } from '../points/records';
import { pointVoxelMap } from '../points/voxel-map';

const ROWS_AT_ONCE = 2 ** 19;
const RESERVED = ['ijk', 'voxel_size', 'origin', 'placement', 'point_voxel'];
/** An array's header, and its two records in the ZIP. */
const ENTRY_BYTES = 256;

interface NamedArray {
  readonly name: string;
  readonly type: string;
  readonly shape: readonly number[];
  readonly bytes: number;
  values(): AsyncIterable<ArrayBufferView> | Iterable<ArrayBufferView>;
}

function doubles(name: string, values: readonly number[], shape = [values.length]): NamedArray {
  return { name, type: '<f8', shape, bytes: 8 * values.length, values: () => [Float64Array.from(values)] };
}

/** NumPy's strings have one length, in code points of four bytes. Labels that are all whole numbers stay numbers. */
function labelArray(name: string, labels: readonly string[]): NamedArray {
  const shape = [labels.length];
  if (labels.every((label) => /^-?\d{1,18}$/.test(label) && `${BigInt(label)}` === label))
    return { name, type: '<i8', shape, bytes: 8 * labels.length, values: () => [BigInt64Array.from(labels, BigInt)] };
  const texts = labels.map((label) => Array.from(label, (character) => character.codePointAt(0) ?? 0));
  const length = texts.reduce((longest, text) => Math.max(longest, text.length), 1);
  const words = new Uint32Array(length * labels.length);
  texts.forEach((text, index) => words.set(text, index * length));
  return { name, type: `<U${length}`, shape, bytes: words.byteLength, values: () => [words.slice()] };
}

function arraysOf(gpu: Gpu, { grid }: ExportedGrid, signal?: AbortSignal): NamedArray[] {
  const { topology, lattice, placement, voxelCount } = grid;
  const columns = arrayColumns(grid.channels);
  const labelled = grid.channels.flatMap(({ name, labels }) => (labels ? [labelArray(`${name}_labels`, labels)] : []));
  const names = distinctNames(
    [...columns.map(({ channel }) => channel), ...labelled].map(({ name }) => name),
    RESERVED,
  );
  const byColumns = placement && homogeneous(placement);
  const matrix = byColumns && [...AXES, 3].flatMap((row) => [...AXES, 3].map((column) => byColumns[4 * column + row]));
  return [
    {
      name: 'ijk',
      type: '<i4',
      shape: [voxelCount, 3],
      bytes: 12 * voxelCount,
      async *values() {
        yield* voxelIndices(await downloadLeaves(gpu, topology), voxelCount, ROWS_AT_ONCE);
      },
    },
    doubles('voxel_size', lattice.voxelSize),
    doubles('origin', lattice.origin),
    ...(matrix ? [doubles('placement', matrix, [4, 4])] : []),
    ...columns.map((column, index) => ({
      name: names[index],
      type: column.type,
      shape: column.width > 1 ? [voxelCount, column.width] : [voxelCount],
      bytes: voxelCount * column.width * bytesPerValue(column.type),
      values: () =>
        readAhead(runsOf(voxelCount, ROWS_AT_ONCE), ({ first, count }) => readRows(gpu, column, first, count), signal),
    })),
    ...labelled.map((array, index) => ({ ...array, name: names[columns.length + index] })),
  ];
}

/** The header needs the number of records, which a text file tells only when it has been read. */
async function pointVoxelArray(gpu: Gpu, item: ExportedGrid, signal?: AbortSignal): Promise<NamedArray> {
  async function* rows() {
    for await (const piece of pointVoxelMap(gpu, item, { signal })) yield asBytes(piece);
  }
  const [{ size, chunks }] = await measure([rows]);
  return { name: 'point_voxel', type: '<i4', shape: [size / 4], bytes: size, values: chunks };
}

function recordsOf({ cloud, points }: ExportedGrid): number {
  const parts = cloud?.chunks ?? points?.sources.map(({ info }) => info) ?? [];
  return parts.reduce((sum, { records = 0 }) => sum + records, 0);
}

export const npzFile: Exporter = async (gpu, given, settings, owned) => {
  const grids: ExportedGrid[] = [];
  for (const item of given) grids.push({ ...item, grid: owned.use(await withoutTiles(gpu, item.grid, settings)) });
  const prefixes = distinctNames(grids.map(({ name }) => name)).map((name) => (grids.length > 1 ? `${name}/` : ''));
  const size = grids.reduce(
    (total, item) =>
      arraysOf(gpu, item).reduce((sum, { bytes }) => sum + bytes + ENTRY_BYTES, total + 4 * recordsOf(item)),
    0,
  );

  async function* entries(options: StreamOptions): AsyncGenerator<ZipEntry> {
    const progress = new Progress(size, options);
    function entryOf(prefix: string, { name, type, shape, bytes, values }: NamedArray): ZipEntry {
      const header = npyHeader(type, shape);
      async function* chunks() {
        yield header;
        for await (const piece of values()) {
          progress.add(piece.byteLength);
          yield asBytes(piece);
        }
      }
      // Some tools unpack the archive, so a name must not lead out of its folder.
      const path = `${prefix}${name}`.replace(/^\/|\\|\.(?=\.)/g, '_');
      return [`${path}.npy`, { readable: streamOf(chunks()), size: header.length + bytes }];
    }
    for (const [index, item] of grids.entries()) {
      for (const array of arraysOf(gpu, item, options.signal)) yield entryOf(prefixes[index], array);
      if (item.cloud ?? item.points) yield entryOf(prefixes[index], await pointVoxelArray(gpu, item, options.signal));
    }
    progress.add(size);
  }
  return { estimateSize: async () => size, stream: (options = {}) => zipped(entries(options), options.signal) };
};
