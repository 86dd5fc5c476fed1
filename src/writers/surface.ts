import type { LeafGrid } from '../base/leaf-grid';
import { AXES, type Axis } from '../base/vec3';
import { lowestBit, popCount } from '../nvdb/bits';
import { LEAF_SPAN, LEAF_WORDS } from '../nvdb/structs';

/** A face of the voxel at x,y,z, which is the `voxel`th of the grid. `side` is 1 towards rising `axis`, else 0. */
export type FaceVisitor = (x: number, y: number, z: number, axis: Axis, side: number, voxel: number) => void;

const NO_VOXELS = new Uint32Array(LEAF_WORDS);
const LOW_Z = 0x01010101;
const HIGH_Z = LOW_Z << 7;

/** For each bit of a word, whether the next voxel along an axis is active. A word holds four rows of one x. */
function covered(own: Uint32Array, next: Uint32Array, word: number, axis: Axis, side: number): number {
  if (axis === 0) {
    const moved = word + (side ? 2 : -2);
    return (moved >= 0 && moved < LEAF_WORDS ? own : next)[moved & (LEAF_WORDS - 1)];
  }
  if (axis === 1) {
    const otherRows = ((word & 1) === side ? next : own)[word ^ 1];
    return side ? (own[word] >>> 8) | (otherRows << 24) : (own[word] << 8) | (otherRows >>> 24);
  }
  return side
    ? ((own[word] >>> 1) & ~HIGH_Z) | ((next[word] << 7) & HIGH_Z)
    : ((own[word] << 1) & ~LOW_Z) | ((next[word] >>> 7) & LOW_Z);
}

/** The faces between an active and an inactive voxel. */
export class Surface {
  readonly leaves: number;
  readonly #leafAt = new Map<string, number>();
  readonly #firstVoxels: Float64Array;

  constructor(private readonly grid: LeafGrid) {
    this.leaves = grid.origins.length / 3;
    this.#firstVoxels = new Float64Array(this.leaves + 1);
    for (let leaf = 0; leaf < this.leaves; leaf++) {
      this.#leafAt.set(this.#origin(leaf).join(), leaf);
      this.#firstVoxels[leaf + 1] = this.#mask(leaf).reduce(
        (sum, word) => sum + popCount(word),
        this.#firstVoxels[leaf],
      );
    }
  }

  #origin(leaf: number): number[] {
    return AXES.map((axis) => this.grid.origins[3 * leaf + axis]);
  }

  #mask(leaf: number | undefined): Uint32Array {
    return leaf === undefined ? NO_VOXELS : this.grid.masks.subarray(LEAF_WORDS * leaf, LEAF_WORDS * (leaf + 1));
  }

  visitLeaf(leaf: number, visit: FaceVisitor): void {
    const origin = this.#origin(leaf);
    const own = this.#mask(leaf);
    for (const axis of AXES) {
      for (let side = 0; side < 2; side++) {
        const next = this.#mask(
          this.#leafAt.get(origin.with(axis, origin[axis] + (side ? LEAF_SPAN : -LEAF_SPAN)).join()),
        );
        for (let word = 0, first = this.#firstVoxels[leaf]; word < LEAF_WORDS; first += popCount(own[word++])) {
          for (let rest = own[word] & ~covered(own, next, word, axis, side); rest !== 0; rest &= rest - 1) {
            const bit = 32 * word + lowestBit(rest);
            const voxel = first + popCount(own[word] & ~(-1 << bit));
            visit(origin[0] + (bit >> 6), origin[1] + ((bit >> 3) & 7), origin[2] + (bit & 7), axis, side, voxel);
          }
        }
      }
    }
  }
}
