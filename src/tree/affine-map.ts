import { AXES, vec3, type Vec3 } from '../base/vec3';
import { type Affine, placedBy, scaled } from '../model/placement';

const WORD = 2 ** 32;

/** The uniform of shaders/tree/affine-map.wgsl that takes indices from `start` on to `affine` of them, plus `offset`. */
export function affineMap(affine: Affine, start: Vec3, offset: Vec3) {
  const image = placedBy(affine, start);
  const rows = AXES.map((row) =>
    [...affine.matrix.slice(3 * row, 3 * row + 3), image[row] + offset[row]].map((value) => {
      const fraction = Math.round((value - Math.floor(value)) * WORD);
      // Both wrap to 32 bits as they are written.
      return { whole: Math.floor(value) + Math.floor(fraction / WORD), fraction };
    }),
  );
  return {
    start,
    wholes: rows.map((row) => row.map(({ whole }) => whole)),
    fractions: rows.map((row) => row.map(({ fraction }) => fraction)),
  };
}

/** How far the image of a cube reaches from its centre along each axis, for half a side of 1. */
export function spreadOf({ matrix }: Affine): Vec3 {
  return vec3((row) => AXES.reduce<number>((sum, column) => sum + Math.abs(matrix[3 * row + column]), 0));
}

/** From the indices of voxels `factor` times as wide, over the same extent, to those of the narrow ones. */
export function widening(factor: Vec3): Affine {
  return scaled(
    factor,
    vec3((axis) => (factor[axis] - 1) / 2),
  );
}
