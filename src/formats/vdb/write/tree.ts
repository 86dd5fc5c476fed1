import { viewOf } from '../../../base/binary';
import { forEachBit } from '../../../base/bits';
import { readAhead } from '../../../base/read-ahead';
import type { Vec3 } from '../../../base/vec3';
import type { OwnedBuffer } from '../../../gpu/buffer';
import type { Gpu } from '../../../gpu/gpu';
import { channelSchema } from '../../../model/channel';
import { readChannel } from '../../../tree/channels/channel';
import { type BranchLevel, byOrigin, LOWER, slotOrigin, UPPER } from '../../nvdb/levels';
import { LEAF_SPAN, LEAF_WORDS, LOWER_SPAN, UPPER_SPAN } from '../../nvdb/structs';
import { readRows } from '../../volume/nodes/rows';
import { childMasks, type Plane } from '../../volume/nodes/slots';
import type { VolumeNodes } from '../../volume/nodes/volume-nodes';
import { LEAF_MASK_BYTES } from '../read/format';
import { bitsIn, type HostSlots, NodeValues } from './node-values';
import { type Records, RecordWriter } from './records';
import { type VdbType, wordBytesOf } from './types';

/** A batch of leaves is one readback, and one task for a worker. */
const BATCH_LEAVES = 2 ** 13;
const BATCH_WORDS = 2 ** 20;

export interface VdbTree {
  readonly nodes: VolumeNodes;
  readonly type: VdbType;
  /** Makes the inside active, as a fog's must be: OpenVDB's tools see only active values. */
  readonly fillsInside: boolean;
}

export interface EncodedTree {
  /** How many are active. */
  readonly voxels: number;
  topology(): Iterable<Records>;
  /** @param onLeaves Told how many more are done. */
  leaves(onLeaves: (count: number) => void): AsyncIterable<Records>;
}

async function readWords(gpu: Gpu, values: OwnedBuffer): Promise<Uint32Array> {
  return (await readChannel(gpu, { ...channelSchema({ name: '', type: 'u32' }), values })) as Uint32Array;
}

async function readSlots(gpu: Gpu, { nodes, fillsInside }: VdbTree): Promise<HostSlots & { children: Uint32Array }> {
  const { planes } = nodes.slots;
  using masks = childMasks(gpu, nodes.tree, nodes.slots);
  const [active, words, listedValues] = await Promise.all([
    readWords(gpu, masks),
    readWords(gpu, nodes.slots.slots),
    readRows(gpu, nodes.rows, nodes.words, planes.firstRow, nodes.listedRows),
  ]);
  const whole = ([start, length]: Plane) => {
    if (length === 0 || length === active.length) return length ? words.subarray(start, start + length) : undefined;
    const padded = new Uint32Array(active.length);
    padded.set(words.subarray(start, start + length));
    return padded;
  };
  const children = active.slice(0, planes.firstLeaf);
  active.fill(0, 0, planes.firstLeaf).set(words.subarray(planes.tiles[0], planes.tiles[0] + planes.tiles[1]));
  const [inside, others, listed] = [planes.inside, planes.others, planes.listed].map(whole);
  return { children, active, inside, others, listed, listedValues, fillsInside };
}

function childOrigins(children: Uint32Array, first: number, level: BranchLevel, parents: readonly Vec3[]): Vec3[] {
  const [origins, view] = [[] as Vec3[], viewOf(children)];
  parents.forEach((origin, node) =>
    forEachBit(view, 4 * first + (node * level.slots) / 8, level.slots, (slot) =>
      origins.push(slotOrigin(level, origin, slot)),
    ),
  );
  return origins;
}

/** The masks come to the host once, a bit for each slot. The values follow batch by batch. */
export async function encodeTree(gpu: Gpu, source: VdbTree, signal?: AbortSignal): Promise<EncodedTree> {
  const { nodes, type, fillsInside } = source;
  const { leafCount, upperOrigins } = nodes.tree;
  const { firstLower, firstLeaf } = nodes.slots.planes;
  const slots = await readSlots(gpu, source);
  const { children, active, inside } = slots;
  const encoder = new NodeValues(nodes, slots);
  const leafAt = (leaf: number) => firstLeaf + leaf * LEAF_WORDS;

  let { voxels } = nodes;
  if (fillsInside && inside) {
    for (let word = 0; word < active.length; word++) active[word] |= inside[word];
    voxels += bitsIn(inside, 0, firstLower) * LOWER_SPAN ** 3;
    voxels += bitsIn(inside, firstLower, firstLeaf - firstLower) * LEAF_SPAN ** 3;
    voxels += bitsIn(inside, firstLeaf, leafCount * LEAF_WORDS);
  }
  if (fillsInside) voxels += nodes.rootTiles.filter(({ kind }) => kind === 'inside').length * UPPER_SPAN ** 3;

  function* topology(): Generator<Records> {
    let out = new RecordWriter(type);
    const buffersALeaf = 1;
    out.int32(buffersALeaf).value(nodes.background);
    out.int32(nodes.rootTiles.length, upperOrigins.length);
    for (const { origin, kind, words } of nodes.rootTiles.toSorted(byOrigin)) {
      out.int32(...origin).value(words);
      out.byte(Number(kind === 'tiles' || (kind === 'inside' && fillsInside)));
    }
    /** Gives the number of its children. */
    const branch = (first: number, count: number) => {
      out.words(children, first, count);
      encoder.branch(out, first, count);
      return bitsIn(children, first, count);
    };
    // Our nodes lie breadth first and OpenVDB's depth first, but within a level the order is the same.
    let [lower, leaf] = [0, 0];
    for (const [upper, origin] of upperOrigins.entries()) {
      out.int32(...origin);
      for (const end = lower + branch((upper * UPPER.slots) / 32, UPPER.slots / 32); lower < end; lower++) {
        const leaves = branch(firstLower + (lower * LOWER.slots) / 32, LOWER.slots / 32);
        out.words(active, leafAt(leaf), leaves * LEAF_WORDS);
        leaf += leaves;
        if (!out.isFull) continue;
        yield out.finish();
        out = new RecordWriter(type, out.view.byteLength);
      }
    }
    yield out.finish();
  }

  const holdsBits = type.scalar === 'bool' || type.scalar === 'mask';
  const valueBytes = nodes.words * wordBytesOf(type);
  const origins = holdsBits
    ? childOrigins(children, firstLower, LOWER, childOrigins(children, 0, UPPER, upperOrigins))
    : [];

  /** For each leaf, the rank of its first voxel. */
  function ranksOfLeaves(): Uint32Array {
    const ranks = new Uint32Array(leafCount + 1);
    for (let leaf = 0; leaf < leafCount; leaf++) {
      const filled = fillsInside && inside ? bitsIn(inside, leafAt(leaf), LEAF_WORDS) : 0;
      ranks[leaf + 1] = ranks[leaf] + bitsIn(active, leafAt(leaf), LEAF_WORDS) - filled;
    }
    return ranks;
  }

  function* batches(ranks: Uint32Array): Generator<readonly [number, number]> {
    for (let first = 0, end = 0; first < leafCount; first = end) {
      while (end < leafCount && end - first < BATCH_LEAVES && (ranks[end] - ranks[first]) * nodes.words < BATCH_WORDS)
        end++;
      yield [first, end];
    }
  }

  async function encodeLeaves(ranks: Uint32Array, [first, end]: readonly [number, number]) {
    const rows = ranks[end] - ranks[first];
    const values =
      type.scalar === 'mask' ? undefined : await readRows(gpu, nodes.rows, nodes.words, ranks[first], rows);
    const masks = inside || holdsBits ? 2 : 1;
    const out = new RecordWriter(type, (end - first) * (masks * LEAF_MASK_BYTES + 1) + rows * valueBytes);
    for (let leaf = first; leaf < end; leaf++) {
      const row = ranks[leaf] - ranks[first];
      if (holdsBits || !values) encoder.bitLeaf(out, leafAt(leaf), origins[leaf], values, row);
      else encoder.values(out, leafAt(leaf), LEAF_WORDS, values, row, ranks[leaf + 1] - ranks[leaf]);
    }
    return { records: out.finish(), count: end - first };
  }

  return {
    voxels,
    topology,
    async *leaves(onLeaves) {
      const ranks = ranksOfLeaves();
      for await (const { records, count } of readAhead(batches(ranks), encodeLeaves.bind(null, ranks), signal)) {
        yield records;
        onLeaves(count);
      }
    },
  };
}
