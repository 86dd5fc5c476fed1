import { viewOf } from '../../../base/binary';
import { countBits, forEachBit } from '../../../base/bits';
import { InputError } from '../../../base/errors';
import type { Vec3 } from '../../../base/vec3';
import { truncated } from '../../bytes/read';
import { getCoord } from '../../nvdb/binary';
import { type BranchLevel, LOWER, slotOrigin, UPPER } from '../../nvdb/levels';
import { LEAF_VOXELS, UPPER_SPAN } from '../../nvdb/structs';
import { valueBytes } from '../../nvdb/types';
import { runInOrder, runnerFor } from '../../pool/in-order';
import { type CollectedTree, LeafCollector } from '../../volume/leaf-collector';
import { wordsOf } from '../../volume/words';
import type { Cursor } from './cursor';
import { COMPRESSION, INACTIVE, LEAF_MASK_BYTES, ORIGIN_BYTES } from './format';
import { collectLeaves, type LeafRun, wholeLeaves } from './leaves';
import { damaged, NodeValues, type TreeCoding } from './node-values';

export type TreeType = Omit<TreeCoding, 'background'>;

/** Reads one tree: first the nodes depth first with the leaves' masks, then the leaves' values. */
class TreeReader {
  readonly #collector: LeafCollector;
  readonly #leafOrigins: number[] = [];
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
    if (node.isDense || node.activeCount > 0 || node.mode !== INACTIVE.background) {
      const values = node.expand(await node.unpacked());
      this.#collector.addBranch(level, origin, { active: bytes, children, values });
    }

    const origins: Vec3[] = [];
    forEachBit(viewOf(children), 0, slots, (slot) => origins.push(slotOrigin(level, origin, slot)));
    if (level === UPPER) {
      for (const child of origins) await this.#readBranch(LOWER, child);
    } else {
      const masks = await cursor.view(origins.length * LEAF_MASK_BYTES);
      this.#voxels += countBits(masks, 0, origins.length * LEAF_VOXELS);
      for (const [x, y, z] of origins) this.#leafOrigins.push(x, y, z);
    }
  }

  async *#runs(): AsyncGenerator<LeafRun> {
    const { cursor, coding } = this;
    for (let origins = Int32Array.from(this.#leafOrigins); origins.length > 0;) {
      const run = wholeLeaves({ coding, origins, bytes: await cursor.peek(NodeValues.longest(coding, LEAF_VOXELS)) });
      if (run.origins.length === 0) throw truncated('a grid');
      cursor.skip(run.bytes.length);
      origins = origins.subarray(run.origins.length);
      yield run;
    }
  }

  /** Workers unpack compressed leaves. Others need only copying, which would take as long as handing them over. */
  async #readLeaves(signal?: AbortSignal): Promise<void> {
    const { compression, leaf } = this.coding;
    const layer = this.#collector.voxels;
    const words = this.#voxels * layer.width;
    layer.active.reserve(this.#leafOrigins.length / 3, words);
    const isPacked = leaf === 'values' && compression & (COMPRESSION.zip | COMPRESSION.blosc);
    const runner = await runnerFor(isPacked ? words : 0);
    if (runner.size === 0) {
      for await (const run of this.#runs()) await collectLeaves(run, layer);
      return;
    }
    async function* items(runs: AsyncIterable<LeafRun>) {
      for await (const run of runs) yield { task: { ...run, bytes: new Uint8Array(run.bytes) } };
    }
    for await (const { result } of runInOrder(runner, 'decodeLeaves', items(this.#runs()), signal))
      layer.append(result);
  }
}

export async function readTree(cursor: Cursor, type: TreeType): Promise<CollectedTree> {
  if ((await cursor.uint32()) !== 1)
    throw new InputError('has a tree with several buffers, which OpenVDB itself no longer reads');
  const background = wordsOf(await cursor.bytes(valueBytes(type.format)), type.format.scalar).slice();
  return new TreeReader(cursor, { ...type, background }).read(cursor.signal);
}
