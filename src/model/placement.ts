import { AXES, type Box, vec3, type Vec3 } from '../base/vec3';
import type { Lattice } from './lattice';

/** `result = matrix * position + translation`, with the matrix row by row. */
export interface Affine {
  readonly matrix: readonly number[];
  readonly translation: Vec3;
}

export function scaled(scale: Vec3, translation: Vec3): Affine {
  return { matrix: [scale[0], 0, 0, 0, scale[1], 0, 0, 0, scale[2]], translation };
}

export const IDENTITY = scaled([1, 1, 1], [0, 0, 0]);

export function turnedBy({ matrix }: Pick<Affine, 'matrix'>, [x, y, z]: Vec3): Vec3 {
  return vec3((row) => matrix[3 * row] * x + matrix[3 * row + 1] * y + matrix[3 * row + 2] * z);
}

export function placedBy(affine: Affine | undefined, position: Vec3): Vec3 {
  if (!affine) return position;
  const turned = turnedBy(affine, position);
  return vec3((axis) => turned[axis] + affine.translation[axis]);
}

/** Replaces each x, y and z by its image. */
export function placeAll(xyz: Float32Array | Float64Array, { matrix, translation }: Affine): void {
  for (let at = 0; at < xyz.length; at += 3) {
    const x = xyz[at];
    const y = xyz[at + 1];
    const z = xyz[at + 2];
    for (let axis = 0; axis < 3; axis++)
      xyz[at + axis] = matrix[3 * axis] * x + matrix[3 * axis + 1] * y + matrix[3 * axis + 2] * z + translation[axis];
  }
}

/** `inner`, then `outer`. */
export function composed(outer: Affine | undefined, inner: Affine): Affine {
  if (!outer) return inner;
  const columns = AXES.map((column) =>
    turnedBy(
      outer,
      vec3((row) => inner.matrix[3 * row + column]),
    ),
  );
  const matrix = AXES.flatMap((row) => AXES.map((column) => columns[column][row]));
  return { matrix, translation: placedBy(outer, inner.translation) };
}

function cofactor({ matrix }: Affine, row: number, column: number): number {
  const at = (down: number, across: number) => matrix[3 * ((row + down) % 3) + ((column + across) % 3)];
  return at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
}

export function determinantOf(affine: Affine): number {
  return AXES.reduce<number>((sum, column) => sum + affine.matrix[column] * cofactor(affine, 0, column), 0);
}

export function inverted(affine: Affine): Affine {
  const determinant = determinantOf(affine);
  const matrix = AXES.flatMap((row) => AXES.map((column) => cofactor(affine, column, row) / determinant));
  const back = turnedBy({ matrix }, affine.translation);
  return { matrix, translation: vec3((axis) => 0 - back[axis]) };
}

/** The 4x4 matrix column by column, as OpenVDB, glTF and three.js store it. */
export function homogeneous({ matrix, translation }: Affine): number[] {
  return [...AXES.flatMap((column) => [...AXES.map((row) => matrix[3 * row + column]), 0]), ...translation, 1];
}

/** The box around the image of a box whose corners are first moved by `low` and `high`. */
export function worldBox({ matrix, translation }: Affine, { min, max }: Box, low = 0, high = 0): Box {
  const corner = (pick: (a: number, b: number) => number) =>
    vec3((row) =>
      AXES.reduce<number>((sum, column) => {
        const scale = matrix[3 * row + column];
        return sum + pick(scale * (min[column] + low), scale * (max[column] + high));
      }, translation[row]),
    );
  return { min: corner(Math.min), max: corner(Math.max) };
}

/** How many world units one of the lattice's is, where the placement scales all axes alike. */
export function scaleOf(placement: Affine | undefined): number {
  return placement ? Math.cbrt(Math.abs(determinantOf(placement))) : 1;
}

/** Whether boxes stay boxes under it, as under shifts, mirrors, scales and quarter turns. */
export function keepsAxes({ matrix }: Affine): boolean {
  return AXES.every((row) => matrix.slice(3 * row, 3 * row + 3).filter(Boolean).length === 1);
}

/** From the indices of a lattice, through its placement, to the world. */
export function indicesToWorld({
  lattice,
  placement,
}: {
  readonly lattice: Pick<Lattice, 'voxelSize' | 'origin'>;
  readonly placement?: Affine;
}): Affine {
  return composed(placement, scaled(lattice.voxelSize, lattice.origin));
}
