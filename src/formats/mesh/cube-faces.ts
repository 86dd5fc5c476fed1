import { popCount } from '../../base/bits';
import { firstEqual, mixHash } from '../../base/first-equal';
import { AXES } from '../../base/vec3';
import type { LeafGrid } from '../../model/leaf-grid';
import { LEAF_SPAN, LEAF_WORDS } from '../nvdb/structs';

/** A voxel has a face for each `2 * axis + side`, where `side` is 1 towards rising `axis` and else 0. */
export const DIRECTIONS = 6;

const LOW_Z = 0x01010101;
const HIGH_Z = LOW_Z << 7;

/**
 * For each bit of a word, whether the next voxel in a direction is active. A word holds four rows of one x. `own` and
 * `next` are where the masks of the leaf and of its neighbour begin, and `next` is negative if it has none.
 */
function covered(masks: Uint32Array, own: number, next: number, word: number, direction: number): number {
  const side = direction & 1;
  if (direction < 2) {
    const moved = word + (side ? 2 : -2);
    return wordOf(masks, moved >= 0 && moved < LEAF_WORDS ? own : next, moved & (LEAF_WORDS - 1));
  }
  const bits = masks[own + word];
  if (direction < 4) {
    const otherRows = wordOf(masks, (word & 1) === side ? next : own, word ^ 1);
    return side ? (bits >>> 8) | (otherRows << 24) : (bits << 8) | (otherRows >>> 24);
  }
  const beyond = wordOf(masks, next, word);
  return side ? ((bits >>> 1) & ~HIGH_Z) | ((beyond << 7) & HIGH_Z) : ((bits << 1) & ~LOW_Z) | ((beyond >>> 7) & LOW_Z);
}

function wordOf(masks: Uint32Array, start: number, word: number): number {
  return start < 0 ? 0 : masks[start + word] | 0;
}

/** For each leaf, its neighbour in each direction, or -1. */
function neighboursOf(origins: Int32Array): Int32Array {
  const leaves = origins.length / 3;
  // The places of the leaves, and then the places beyond them along each axis.
  const places = new Int32Array(4 * origins.length);
  for (let copy = 0; copy < 4; copy++) {
    for (let at = 0; at < origins.length; at++)
      places[copy * origins.length + at] = origins[at] / LEAF_SPAN + Number(at % 3 === copy - 1);
  }
  const firsts = firstEqual(
    4 * leaves,
    (item) => mixHash(mixHash(mixHash(0, places[3 * item]), places[3 * item + 1]), places[3 * item + 2]),
    (a, b) =>
      places[3 * a] === places[3 * b] &&
      places[3 * a + 1] === places[3 * b + 1] &&
      places[3 * a + 2] === places[3 * b + 2],
  );
  const neighbours = new Int32Array(DIRECTIONS * leaves).fill(-1);
  for (const axis of AXES) {
    for (let leaf = 0; leaf < leaves; leaf++) {
      const next = firsts[(axis + 1) * leaves + leaf];
      if (next >= leaves) continue;
      neighbours[DIRECTIONS * leaf + 2 * axis + 1] = next;
      neighbours[DIRECTIONS * next + 2 * axis] = leaf;
    }
  }
  return neighbours;
}

/** The faces between an active and an inactive voxel. */
export class Surface {
  readonly leaves: number;
  readonly #neighbours: Int32Array;

  constructor(private readonly grid: LeafGrid) {
    this.leaves = grid.origins.length / 3;
    this.#neighbours = neighboursOf(grid.origins);
  }

  /** The voxels in one word of a leaf's mask that have a face in this direction. */
  facing(leaf: number, direction: number, word: number): number {
    const { masks } = this.grid;
    const next = LEAF_WORDS * this.#neighbours[DIRECTIONS * leaf + direction];
    return masks[LEAF_WORDS * leaf + word] & ~covered(masks, LEAF_WORDS * leaf, next, word, direction);
  }

  countFaces(): number {
    let faces = 0;
    for (let leaf = 0; leaf < this.leaves; leaf++) {
      for (let word = 0; word < LEAF_WORDS; word++) {
        if (this.grid.masks[LEAF_WORDS * leaf + word] === 0) continue;
        for (let direction = 0; direction < DIRECTIONS; direction++)
          faces += popCount(this.facing(leaf, direction, word));
      }
    }
    return faces;
  }
}
