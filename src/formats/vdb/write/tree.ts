import { viewOf } from '../../../base/binary';
import { forEachBit } from '../../../base/bits';
import { readAhead } from '../../../base/read-ahead';
import type { Vec3 } from '../../../base/vec3';
import type { OwnedBuffer } from '../../../gpu/buffer';
import type { Gpu } from '../../../gpu/gpu';
import { type BranchLevel, byOrigin, LOWER, slotOrigin, UPPER } from '../../nvdb/levels';
import { LEAF_SPAN, LEAF_WORDS, LOWER_SPAN, UPPER_SPAN } from '../../nvdb/structs';
import { readRows } from '../../volume/nodes/rows';
import { childMasks, type Plane } from '../../volume/nodes/slots';
import type { VolumeNodes } from '../../volume/nodes/volume-nodes';
import type { LeafBatch } from './leaves';
import { bitsIn, type HostSlots, NodeValues, slotsBetween } from './node-values';
import { holdsBits, type Records, RecordWriter } from './records';
import type { VdbType } from './types';

/** A batch of leaves is one readback, and one task for a worker. */
const BATCH_LEAVES = 2 ** 13;
const BATCH_WORDS = 2 ** 19;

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
  leaves(): AsyncIterable<Omit<LeafBatch, 'codec'>>;
}

async function readWords(gpu: Gpu, values: OwnedBuffer): Promise<Uint32Array> {
  return new Uint32Array((await gpu.readBytes(values)).buffer);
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

  const origins = holdsBits(type)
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

  async function readBatch(ranks: Uint32Array, [first, end]: readonly [number, number]) {
    const { words, background } = nodes;
    const rows = type.scalar === 'mask' ? 0 : ranks[end] - ranks[first];
    return {
      bytes: await readRows(gpu, nodes.rows, words, ranks[first], rows),
      type,
      fills: { words, background, inside: nodes.inside },
      slots: slotsBetween(slots, leafAt(first), leafAt(end), words),
      rows: ranks.slice(first, end + 1).map((rank) => rank - ranks[first]),
      origins: Int32Array.from(origins.slice(first, end).flat()),
    };
  }

  return {
    voxels,
    topology,
    leaves() {
      const ranks = ranksOfLeaves();
      return readAhead(batches(ranks), readBatch.bind(null, ranks), signal);
    },
  };
}
