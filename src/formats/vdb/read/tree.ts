import { touchPages } from '#pages';
import { asBytes, concatBytes, viewOf } from '../../../base/binary';
import { countBits, forEachBit } from '../../../base/bits';
import { InputError } from '../../../base/errors';
import type { Vec3 } from '../../../base/vec3';
import { truncated } from '../../bytes/read';
import { getCoord } from '../../nvdb/binary';
import { type BranchLevel, LOWER, slotOrigin, UPPER } from '../../nvdb/levels';
import { LEAF_SPAN, LEAF_VOXELS, UPPER_SPAN } from '../../nvdb/structs';
import { valueBytes } from '../../nvdb/types';
import { runInOrder, runnerFor } from '../../pool/in-order';
import { type CollectedTree, LeafCollector } from '../../volume/leaf-collector';
import { wordsOf } from '../../volume/words';
import type { Cursor } from './cursor';
import { COMPRESSION, INACTIVE, LEAF_MASK_BYTES, ORIGIN_BYTES } from './format';
import { collectLeaves, type LeafRun, wholeLeaves } from './leaves';
import { damaged, NodeValues, type TreeCoding } from './node-values';

export type TreeType = Omit<TreeCoding, 'background'>;

/** Three numbers for each child of a lower node. */
function leafOrigins([x, y, z]: Vec3, children: DataView): Int32Array {
  const { slots, log2 } = LOWER;
  const origins = new Int32Array(3 * countBits(children, 0, slots));
  const last = (1 << log2) - 1;
  forEachBit(children, 0, slots, (slot, rank) => {
    origins[3 * rank] = x + (slot >> (2 * log2)) * LEAF_SPAN;
    origins[3 * rank + 1] = y + ((slot >> log2) & last) * LEAF_SPAN;
    origins[3 * rank + 2] = z + (slot & last) * LEAF_SPAN;
  });
  return origins;
}

/** Reads one tree: first the nodes depth first with the leaves' masks, then the leaves' values. */
class TreeReader {
  readonly #collector: LeafCollector;
  readonly #leafOrigins: Uint8Array[] = [];
  #voxels = 0;

  constructor(
    private readonly cursor: Cursor,
    private readonly coding: TreeCoding,
  ) {
    const none = { format: { ...coding.format, components: 0 }, background: new Int32Array() };
    this.#collector = new LeafCollector(coding.leaf === 'mask' ? none : coding);
  }

  async read(signal?: AbortSignal): Promise<CollectedTree> {
    await this.#readRoot();
    await this.#readLeaves(signal);
    return this.#collector.finish();
  }

  async #readRoot(): Promise<void> {
    const { cursor } = this;
    const { format } = this.coding;
    const tiles = await cursor.uint32();
    const children = await cursor.uint32();
    const seen = new Set<string>();
    for (let entry = 0; entry < tiles + children; entry++) {
      const origin = getCoord(await cursor.view(ORIGIN_BYTES), 0);
      const place = origin.join(', ');
      if (origin.some((value) => value % UPPER_SPAN) || seen.has(place))
        throw damaged(`its root cannot have this entry at ${place}`);
      seen.add(place);
      if (entry >= tiles) {
        await this.#readBranch(UPPER, origin);
      } else {
        const value = wordsOf(await cursor.bytes(valueBytes(format)), format.scalar);
        const [isActive] = await cursor.bytes(1);
        this.#collector.addRootTile(origin, isActive !== 0, value.subarray(0, this.#collector.voxels.width));
      }
    }
  }

  async #readBranch(level: BranchLevel, origin: Vec3): Promise<void> {
    const { cursor, coding } = this;
    const { slots } = level;
    const children = await cursor.bytes(slots / 8);
    const bytes = await cursor.peek(NodeValues.longest(coding, slots));
    const node = new NodeValues(coding, bytes, slots);
    if (!node.locate(0)) throw truncated('a grid');
    cursor.skip(node.end);
    const inside = new Int32Array(slots / 32);
    if (node.activeCount > 0 || !node.findInside(this.#collector.voxels.insideValue, inside)) {
      const values = node.expand(await node.unpacked());
      this.#collector.addBranch(level, origin, { active: bytes, children, values });
    } else if (node.mode !== INACTIVE.background) {
      this.#collector.addInside(level, origin, asBytes(inside), children);
    }

    const mask = viewOf(children);
    if (level === LOWER) {
      const origins = leafOrigins(origin, mask);
      const masks = await cursor.view((origins.length / 3) * LEAF_MASK_BYTES);
      this.#voxels += countBits(masks, 0, 8 * masks.byteLength);
      this.#leafOrigins.push(asBytes(origins));
      return;
    }
    const lowers: Vec3[] = [];
    forEachBit(mask, 0, slots, (slot) => lowers.push(slotOrigin(level, origin, slot)));
    for (const lower of lowers) await this.#readBranch(LOWER, lower);
  }

  async *#runs(all: Int32Array): AsyncGenerator<LeafRun> {
    const { cursor, coding } = this;
    const longest = NodeValues.longest(coding, LEAF_VOXELS);
    for (let origins = all; origins.length > 0;) {
      const run = wholeLeaves({ coding, origins, bytes: await cursor.peek(longest) });
      if (run.origins.length === 0) throw truncated('a grid');
      cursor.skip(run.bytes.length);
      origins = origins.subarray(run.origins.length);
      if (origins.length > 0) cursor.readAhead(longest);
      yield run;
    }
  }

  /** Workers unpack compressed leaves. Others need only copying, which would take as long as handing them over. */
  async #readLeaves(signal?: AbortSignal): Promise<void> {
    const { compression, leaf } = this.coding;
    const layer = this.#collector.voxels;
    const words = this.#voxels * layer.width;
    const origins = new Int32Array(concatBytes(this.#leafOrigins.splice(0)).buffer);
    layer.active.reserve(origins.length / 3, words);
    if (layer.insideValue) layer.inside.reserve(origins.length / 3, 0);
    await touchPages(layer.active.words);
    const isPacked = leaf === 'values' && compression & (COMPRESSION.zip | COMPRESSION.blosc);
    const runner = await runnerFor(isPacked ? words : 0);
    if (runner.size === 0) {
      for await (const run of this.#runs(origins)) await collectLeaves(run, layer);
      return;
    }
    async function* items(runs: AsyncIterable<LeafRun>) {
      for await (const run of runs) yield { task: { ...run, bytes: new Uint8Array(run.bytes) } };
    }
    for await (const { result } of runInOrder(runner, 'decodeLeaves', items(this.#runs(origins)), signal))
      layer.append(result);
  }
}

export async function readTree(cursor: Cursor, type: TreeType): Promise<CollectedTree> {
  if ((await cursor.uint32()) !== 1)
    throw new InputError('has a tree with several buffers, which OpenVDB itself no longer reads');
  const background = wordsOf(await cursor.bytes(valueBytes(type.format)), type.format.scalar).slice();
  return new TreeReader(cursor, { ...type, background }).read(cursor.signal);
}
