import { CapacityError } from '../../base/errors';
import { formatCount } from '../../base/format';
import type { Leaves } from '../../model/leaf-grid';
import { LEAF_WORDS } from '../nvdb/structs';
import { allocateWords, MAX_WORDS } from './words';

/** Keeps the masks under the 2 GiB at which browsers stop. */
export const MAX_LEAVES = 2 ** 24;

/** Leaves with the words of their voxels' values, as plain data. */
export interface ValuedLeaves extends Leaves {
  readonly words: Int32Array;
}

function moved<Array extends Int32Array | Uint32Array>(array: Array, larger: Array): Array {
  larger.set(array);
  return larger;
}

/** A list of leaves that grows. */
export class LeafList {
  /** After `claim`, the place for values. */
  words: Int32Array = new Int32Array(0);
  #origins = new Int32Array(0);
  #masks = new Uint32Array(0);
  #leaves = 0;
  #length = 0;

  /** Makes room for this many leaves and words in all, so that nothing is copied on the way. */
  reserve(leaves: number, words: number): void {
    if (leaves > MAX_LEAVES) {
      const message = `the grid has ${formatCount(leaves)} leaves or more; the limit for editing is ${formatCount(MAX_LEAVES)}`;
      throw new CapacityError(message, leaves / MAX_LEAVES);
    }
    if (words > this.words.length) this.words = moved(this.words, allocateWords(words));
    if (3 * leaves <= this.#origins.length) return;
    this.#origins = moved(this.#origins, new Int32Array(3 * leaves));
    this.#masks = moved(this.#masks, new Uint32Array(LEAF_WORDS * leaves));
  }

  /** Adds a leaf, unless its mask is empty. */
  add(x: number, y: number, z: number, mask: Int32Array): void {
    let any = 0;
    for (let word = 0; word < LEAF_WORDS; word++) any |= mask[word];
    if (any === 0) return;
    const leaf = this.#claimLeaves(1);
    const origins = this.#origins;
    const masks = this.#masks;
    origins[3 * leaf] = x;
    origins[3 * leaf + 1] = y;
    origins[3 * leaf + 2] = z;
    for (let word = 0; word < LEAF_WORDS; word++) masks[LEAF_WORDS * leaf + word] = mask[word];
  }

  /** Where in `words` the next `length` of them go. */
  claim(length: number): number {
    const start = this.#length;
    this.#length += length;
    if (this.#length > this.words.length) this.reserve(0, Math.max(this.#length, Math.min(2 * start, MAX_WORDS)));
    return start;
  }

  append({ origins, masks, words }: ValuedLeaves): void {
    const [leaf, start] = [this.#claimLeaves(origins.length / 3), this.claim(words.length)];
    this.#origins.set(origins, 3 * leaf);
    this.#masks.set(masks, LEAF_WORDS * leaf);
    this.words.set(words, start);
  }

  finish(): ValuedLeaves {
    return {
      origins: this.#origins.subarray(0, 3 * this.#leaves),
      masks: this.#masks.subarray(0, LEAF_WORDS * this.#leaves),
      words: this.words.subarray(0, this.#length),
    };
  }

  #claimLeaves(count: number): number {
    const first = this.#leaves;
    this.#leaves += count;
    if (3 * this.#leaves > this.#origins.length)
      this.reserve(Math.max(this.#leaves, Math.min(2 * first, MAX_LEAVES)), 0);
    return first;
  }
}
