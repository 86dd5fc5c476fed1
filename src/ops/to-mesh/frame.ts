import { CapacityError } from '../../base/errors';
import { AXES, vec3, ZERO } from '../../base/vec3';
import {
  type Affine,
  composed,
  determinantOf,
  indicesToWorld,
  inverted,
  placedBy,
  worldBox,
} from '../../model/placement';
import type { Grid } from '../../tree/grid';

/** In voxels. Nobody sees it, and readers that merge vertices by a tolerance of their own leave it. */
const LEAST_MARGIN = 2 ** -8;
const MOST_MARGIN = 1 / 4;

const columnsOf = (matrix: readonly number[]) => AXES.map((column) => AXES.map((row) => matrix[3 * row + column]));

/** How a grid's voxels lie in a mesh's coordinates, which `view` takes the world's to. */
export function frameOf(grid: Grid, view?: Affine) {
  const { min, max } = grid.bounds ?? { min: ZERO, max: ZERO };
  const base = vec3((axis) => Math.floor((min[axis] + max[axis]) / 2));
  const ofIndices = composed(view, indicesToWorld(grid));
  const affine: Affine = { matrix: ofIndices.matrix, translation: placedBy(ofIndices, base) };
  const determinant = determinantOf(affine);
  const inverse = inverted(affine).matrix;
  const rows = AXES.map((row) => inverse.slice(3 * row, 3 * row + 3));
  const voxelsPerUnit = Math.max(...rows.map((row) => row.reduce((sum, entry) => sum + Math.abs(entry), 0)));
  const box = worldBox(ofIndices, { min, max }, -1, 1);
  const floatStep = 2 ** (Math.floor(Math.log2(Math.max(...[...box.min, ...box.max].map(Math.abs)))) - 23);
  // Vertices that are this far apart in voxels differ in float32.
  const margin = Math.max(LEAST_MARGIN, 2 * floatStep * voxelsPerUnit);
  return {
    affine,
    margin,
    /** The margin in the mesh's units. */
    step: margin / voxelsPerUnit,
    voxelVolume: Math.abs(determinant),
    /** The area that the cofactors, which are scaled to suit float32, take for 1. */
    unitArea: Math.abs(determinant) * voxelsPerUnit,
    /** That of shaders/ops/to-mesh/frame.wgsl. */
    uniform: {
      base,
      margin,
      translation: affine.translation,
      isMirrored: determinant < 0,
      matrix: columnsOf(affine.matrix),
      cofactors: rows.map((row) => row.map((entry) => entry / voxelsPerUnit)),
    },
  };
}

export type Frame = ReturnType<typeof frameOf>;

export function checkPrecision({ margin }: Frame): void {
  if (margin <= MOST_MARGIN) return;
  const cause = "This grid spans too many voxels for a mesh's 32-bit coordinates to tell them apart.";
  throw new CapacityError(`${cause} Use larger voxels, or crop it.`, (margin / MOST_MARGIN) ** 3);
}
