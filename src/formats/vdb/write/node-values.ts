import { popCount } from '../../../base/bits';
import type { Vec3 } from '../../../base/vec3';
import { LEAF_VOXELS, LEAF_WORDS, UPPER_SLOTS } from '../../nvdb/structs';
import type { VolumeNodes } from '../../volume/nodes/volume-nodes';
import { INACTIVE } from '../read/format';
import type { RecordWriter } from './records';

/** What a tree's slots hold, in host memory. Each mask has the words of every node, in the order of a plane. */
export interface HostSlots {
  /** The file's value masks: active tiles and voxels, and the inside too if `fillsInside`. */
  readonly active: Uint32Array;
  readonly inside?: Uint32Array;
  readonly others?: Uint32Array;
  readonly fillsInside: boolean;
  /** For each word, how many of `listedValues` come before it. */
  readonly listed?: Uint32Array;
  readonly listedValues: Uint32Array;
}

export type Fills = Pick<VolumeNodes, 'words' | 'background' | 'inside'>;

/** A copy of what some leaves' slots hold, by their mask words. @param words Of one value. */
export function slotsBetween(slots: HostSlots, first: number, end: number, words: number): HostSlots {
  const { active, inside, others, listed, listedValues, fillsInside } = slots;
  const [ownActive, ownOthers] = [active.slice(first, end), others?.slice(first, end)];
  const row = listed?.[first] ?? 0;
  const rows = ownOthers ? bitsIn(ownOthers, 0, ownOthers.length) : 0;
  return {
    active: ownActive,
    inside: inside?.slice(first, end),
    others: ownOthers,
    fillsInside,
    listed: listed?.slice(first, end).map((before) => before - row),
    listedValues: listedValues.slice(row * words, (row + rows) * words),
  };
}

function hasAny(mask: Uint32Array | undefined, first: number, count: number): boolean {
  if (mask) for (let word = first; word < first + count; word++) if (mask[word] !== 0) return true;
  return false;
}

export function bitsIn(mask: Uint32Array, first: number, count: number): number {
  let bits = 0;
  for (let word = first; word < first + count; word++) bits += popCount(mask[word]);
  return bits;
}

/** Writes nodes' values with OpenVDB's mask compression. A node is named by the first of its `count` mask words. */
export class NodeValues {
  readonly #words: number;
  readonly #dense: Uint32Array;
  readonly #selection = new Uint32Array(UPPER_SLOTS / 32);

  constructor(
    private readonly nodes: Fills,
    private readonly slots: HostSlots,
  ) {
    this.#words = nodes.words;
    this.#dense = new Uint32Array(UPPER_SLOTS * nodes.words);
  }

  branch(out: RecordWriter, first: number, count: number): void {
    const { active, listed, listedValues } = this.slots;
    this.values(out, first, count, listedValues, listed?.[first] ?? 0, bitsIn(active, first, count));
  }

  /** The value mask, then the values. Those of the `rows` active slots begin at `row` of `source`. */
  values(out: RecordWriter, first: number, count: number, source: Uint32Array, row: number, rows: number): void {
    const { active, inside, others, fillsInside } = this.slots;
    out.words(active, first, count);
    const hasInside = hasAny(inside, first, count);
    if (hasAny(others, first, count) || (hasInside && fillsInside)) {
      this.#spread(first, count, source, row);
      this.#mixed(out, first, count);
      return;
    }
    out.byte(hasInside ? INACTIVE.signedBackgroundByMask : INACTIVE.background);
    if (inside && hasInside) {
      for (let word = 0; word < count; word++) this.#selection[word] = ~inside[first + word];
      out.words(this.#selection, 0, count);
    }
    out.array(source, row * this.#words, rows * this.#words);
  }

  /** A leaf of a mask or, with `source`, of booleans. */
  bitLeaf(out: RecordWriter, first: number, origin: Vec3, source: Uint32Array | undefined, row: number): void {
    out.words(this.slots.active, first, LEAF_WORDS);
    out.int32(...origin);
    if (!source) return;
    this.#spread(first, LEAF_WORDS, source, row);
    this.#selection.fill(0, 0, LEAF_WORDS);
    for (let slot = 0; slot < LEAF_VOXELS; slot++) if (this.#dense[slot] !== 0) this.#selection[slot >> 5] |= 1 << slot;
    out.words(this.#selection, 0, LEAF_WORDS);
  }

  /** Puts every slot's value into `dense`. A child's slot gets the background. */
  #spread(first: number, count: number, voxels: Uint32Array, firstVoxel: number): void {
    const { active, inside, others, listed, listedValues } = this.slots;
    const [dense, words, isLeaf] = [this.#dense, this.#words, count === LEAF_WORDS];
    let [voxel, listedRow, to] = [firstVoxel, listed?.[first] ?? 0, 0];
    for (let word = first; word < first + count; word++) {
      const [on, within, other] = [active[word], inside?.[word] ?? 0, others?.[word] ?? 0];
      for (let bit = 1; bit !== 0; bit <<= 1) {
        let source = this.nodes.background;
        let row = 0;
        if (within & bit) {
          source = this.nodes.inside;
        } else if (isLeaf && on & bit) {
          source = voxels;
          row = voxel++;
        } else if ((on | other) & bit) {
          source = listedValues;
          row = listedRow++;
        }
        for (let part = 0; part < words; part++) dense[to++] = source[row * words + part];
      }
    }
  }

  #holds(slot: number, source: Uint32Array, row: number): boolean {
    const words = this.#words;
    for (let part = 0; part < words; part++)
      if (this.#dense[slot * words + part] !== source[row * words + part]) return false;
    return true;
  }

  /** A slot of each distinct inactive value, with those of the second in `selection`. It stops at three. */
  #distinct(first: number, count: number): number[] {
    const distinct: number[] = [];
    this.#selection.fill(0, 0, count);
    for (let slot = 0; slot < 32 * count && distinct.length < 3; slot++) {
      if (this.slots.active[first + (slot >> 5)] & (1 << slot)) continue;
      let which = 0;
      while (which < distinct.length && !this.#holds(slot, this.#dense, distinct[which])) which++;
      distinct[which] ??= slot;
      if (which === 1) this.#selection[slot >> 5] |= 1 << slot;
    }
    return distinct;
  }

  /** Writes `dense` as briefly as its inactive values allow. */
  #mixed(out: RecordWriter, first: number, count: number): void {
    const [dense, words, distinct] = [this.#dense, this.#words, this.#distinct(first, count)];
    if (distinct.length > 2) {
      out.byte(INACTIVE.allStored);
      out.array(dense, 0, 32 * count * words);
      return;
    }
    if (distinct.every((slot) => this.#holds(slot, this.nodes.background, 0))) {
      out.byte(INACTIVE.background);
    } else {
      out.byte(distinct.length === 1 ? INACTIVE.oneValue : INACTIVE.twoValuesByMask);
      for (const slot of distinct) out.value(dense.subarray(slot * words, (slot + 1) * words));
      if (distinct.length === 2) out.words(this.#selection, 0, count);
    }
    let kept = 0;
    for (let slot = 0; slot < 32 * count; slot++) {
      if (this.slots.active[first + (slot >> 5)] & (1 << slot))
        for (let part = 0; part < words; part++) dense[kept++] = dense[slot * words + part];
    }
    out.array(dense, 0, kept);
  }
}
