import { lowestBit, popCount } from '../../base/bits';
import { LEAF_WORDS } from '../nvdb/structs';
import type { ValueFormat } from '../nvdb/types';
import { LeafList, type ValuedLeaves } from './leaf-list';
import { isFloat, negated, wordsPerValue } from './words';

/** What a tree holds, as plain data. A tree without values has no components. */
export interface TreeValues {
  readonly format: ValueFormat;
  readonly background: Int32Array;
}

export const PARTS = ['active', 'inside', 'inactive'] as const;
export type CollectedLayer = Record<(typeof PARTS)[number], ValuedLeaves>;

/** A bit for each of the 32 values from `start` on that is not `value`. */
function unequal(values: Int32Array, start: number, value: Int32Array): number {
  const { length } = value;
  let bits = 0;
  for (let word = 0; word < length; word++) {
    const wanted = value[word];
    for (let slot = 0; slot < 32; slot++) if (values[start + slot * length + word] !== wanted) bits |= 1 << slot;
  }
  return bits;
}

/** Sorts voxels, or tiles of one size, into the active ones, the inside, and the others that are not the background. */
export class LayerCollector {
  readonly active = new LeafList();
  readonly inside = new LeafList();
  readonly inactive = new LeafList();
  /** The words of one value. */
  readonly width: number;
  /** Only a single float other than zero has a negative that marks an inside. */
  readonly insideValue: Int32Array | undefined;
  readonly #background: Int32Array;
  readonly #insideMask = new Int32Array(LEAF_WORDS);
  readonly #otherMask = new Int32Array(LEAF_WORDS);

  constructor({ format, background }: TreeValues) {
    const hasInside = isFloat(format.scalar) && format.components === 1 && background.some(Boolean);
    this.width = wordsPerValue(format);
    this.insideValue = hasInside ? negated(background, format.scalar) : undefined;
    this.#background = background;
  }

  /** Takes a leaf whose 512 values begin at `start`. */
  addLeaf(x: number, y: number, z: number, mask: Int32Array, values: Int32Array, start = 0): void {
    const { width, insideValue } = this;
    for (let word = 0; word < LEAF_WORDS; word++) {
      const first = start + 32 * word * width;
      const differing = ~mask[word] && ~mask[word] & unequal(values, first, this.#background);
      const others = insideValue && differing ? differing & unequal(values, first, insideValue) : differing;
      this.#insideMask[word] = differing & ~others;
      this.#otherMask[word] = others;
    }
    this.#gather(this.active, x, y, z, mask, values, start);
    this.inside.add(x, y, z, this.#insideMask);
    this.#gather(this.inactive, x, y, z, this.#otherMask, values, start);
  }

  append(layer: CollectedLayer): void {
    for (const part of PARTS) this[part].append(layer[part]);
  }

  finish(): CollectedLayer {
    return { active: this.active.finish(), inside: this.inside.finish(), inactive: this.inactive.finish() };
  }

  #gather(list: LeafList, x: number, y: number, z: number, mask: Int32Array, values: Int32Array, start: number): void {
    const { width } = this;
    let count = 0;
    for (let word = 0; word < LEAF_WORDS; word++) count += popCount(mask[word]);
    list.add(x, y, z, mask);
    let to = list.claim(count * width);
    const { words } = list;
    for (let word = 0; word < LEAF_WORDS && width > 0; word++) {
      for (let rest = mask[word]; rest !== 0; rest &= rest - 1) {
        const from = start + (32 * word + lowestBit(rest)) * width;
        for (let part = 0; part < width; part++) words[to++] = values[from + part];
      }
    }
  }
}
