import type { ByteSource } from '../../../base/bytes';
import { measure, Progress, streamOf, type StreamOptions } from '../../../base/streams';
import type { Gpu } from '../../../gpu/gpu';
import type { Metadata } from '../../../model/metadata';
import type { Affine } from '../../../model/placement';
import { ByteWriter } from '../../bytes/byte-writer';
import { crc32 } from '../../nvdb/crc32';
import { LEAF_VOXELS, LOWER_SLOTS, UPPER_SLOTS } from '../../nvdb/structs';
import type { Codec } from '../../nvdb/types';
import { windows } from '../../nvdb/windows';
import { runInOrder, runnerFor } from '../../pool/in-order';
import { COMPRESSION, NAME_SEPARATOR, VDB_MAGIC } from '../read/format';
import { packedLeaves } from './packed-leaves';
import { statisticsMetadata, writeMetadata, writeTransform } from './properties';
import { holdsBits, type Records, wordBytesOf } from './records';
import { type EncodedTree, encodeTree, type VdbTree } from './tree';

export interface VdbGrid extends VdbTree {
  readonly name: string;
  readonly transform: Affine;
  /** With the grid's class. */
  readonly metadata: Metadata;
}

export interface VdbOptions extends StreamOptions {
  readonly codec?: Codec;
  /** Of the whole file. */
  readonly metadata?: Metadata;
}

/** The first is what OpenVDB 4 to 12 write, and every later release reads. Grids of halves came with the second. */
const VERSIONS = { usual: [224, 10, 0], withHalves: [225, 13, 0] };

/** About what a grid's name, metadata and transform take. */
const PROPERTY_BYTES = 600;
/** Packing a byte of small arrays takes about as long as converting this many. */
const PACKING_COST = 8;

/** Readers use it to notice that a file has changed. Made of the grids' facts, it keeps the same export the same bytes. */
function fileId(grids: readonly VdbGrid[]): string {
  const facts = grids.map(({ name, type, transform, nodes }) => [name, type, transform, nodes.voxels, nodes.bounds]);
  const bytes = new TextEncoder().encode(JSON.stringify(facts));
  const digits = [0, 1, 2, 3].map((seed) => crc32(bytes, seed).toString(16).padStart(8, '0')).join('');
  return digits.replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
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

/** About the size of a grid without a codec. It is more where inactive values differ. */
export function estimateGridSize({ nodes, type }: VdbTree): number {
  const { tree, slots, listedRows, words } = nodes;
  const branchSlots = tree.upperCount * UPPER_SLOTS + tree.lowerCount * LOWER_SLOTS;
  const masks = (2 * (branchSlots + tree.leafCount * LEAF_VOXELS)) / 8 + 4 * slots.planes.inside[1];
  const voxels = holdsBits(type) ? 0 : slots.planes.firstRow;
  return PROPERTY_BYTES + masks + tree.leafCount + (voxels + listedRows) * words * wordBytesOf(type);
}

async function* vdbChunks(gpu: Gpu, grids: readonly VdbGrid[], options: VdbOptions): AsyncGenerator<Uint8Array> {
  const { codec = 'none', signal } = options;
  const names = uniqueNames(grids.map(({ name }) => name));
  const progress = new Progress(
    grids.reduce((sum, { nodes }) => sum + nodes.tree.leafCount, 0),
    options,
  );

  const runnerOf = (grid: VdbGrid) => runnerFor((codec === 'none' ? 1 : PACKING_COST) * estimateGridSize(grid));

  async function* packed(grid: VdbGrid, all: Iterable<Records>): AsyncGenerator<Uint8Array> {
    if (codec === 'none') {
      for (const { bytes } of all) yield bytes;
      return;
    }
    const tasks = function* () {
      for (const records of all) yield { task: { ...records, codec } };
    };
    for await (const { result } of runInOrder(await runnerOf(grid), 'packVdbRecords', tasks(), signal)) yield result;
  }

  async function* encoded(grid: VdbGrid, tree: EncodedTree): AsyncGenerator<Uint8Array> {
    const tasks = async function* () {
      for await (const batch of tree.leaves()) yield { task: { ...batch, codec } };
    };
    for await (const { item, result } of runInOrder(await runnerOf(grid), 'encodeVdbLeaves', tasks(), signal)) {
      yield result;
      progress.add(item.task.rows.length - 1);
    }
  }

  async function* streamed({ nodes }: VdbGrid, leaves: ByteSource): AsyncGenerator<Uint8Array> {
    for await (const bytes of windows(leaves, 0, leaves.size, signal)) {
      yield bytes;
      progress.add((nodes.tree.leafCount * bytes.length) / leaves.size);
    }
  }

  const hasGridOffsets = 1;
  const versions = grids.some(({ type }) => type.value === 'half') ? VERSIONS.withHalves : VERSIONS.usual;
  const out = new ByteWriter()
    .int64(VDB_MAGIC)
    .int32(...versions)
    .bytes([hasGridOffsets])
    .text(fileId(grids));
  writeMetadata(out, options.metadata ?? {});
  out.int32(grids.length);
  let written = 0;
  for (const [index, grid] of grids.entries()) {
    signal?.throwIfAborted();
    const { name, type, nodes, transform, metadata } = grid;
    const tree = await encodeTree(gpu, grid, signal);
    const leafChunks = () => encoded(grid, tree);
    // A grid begins with where it ends. Only sizes that cannot be foreseen make its leaves wait in memory.
    const ready = codec === 'none' ? packedLeaves(gpu, grid) : undefined;
    const [topology, measured] = await measure([() => packed(grid, tree.topology()), ...(ready ? [] : [leafChunks])]);
    const leaves = ready ? { size: ready.size, chunks: () => streamed(grid, ready) } : measured;
    const properties = new ByteWriter().int32(COMPRESSION.activeMask | (codec === 'none' ? 0 : COMPRESSION[codec]));
    writeMetadata(properties, { ...metadata, name, ...statisticsMetadata(tree.voxels, nodes.bounds) });
    writeTransform(properties, transform);

    const instanceParent = '';
    const treeType = `Tree_${type.value}_5_4_3${type.isSavedAsHalf ? '_HalfFloat' : ''}`;
    out.sizedText(names[index]).sizedText(treeType).sizedText(instanceParent);
    const gridStart = written + out.length + 3 * 8;
    const leavesStart = gridStart + properties.length + topology.size;
    written = leavesStart + leaves.size;
    yield out.int64(gridStart, leavesStart, written).bytes(properties.take()).take();
    yield* topology.chunks();
    yield* leaves.chunks();
  }
}

/** An OpenVDB file of one or more grids, whose nodes must stay alive until the stream ends. */
export function writeVdb(gpu: Gpu, grids: readonly VdbGrid[], options: VdbOptions = {}): ReadableStream<Uint8Array> {
  return streamOf(vdbChunks(gpu, grids, options));
}
