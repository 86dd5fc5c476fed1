import { asBytes } from '../../base/binary';
import { InputError } from '../../base/errors';
import { AXES, vec3, type Vec3, ZERO } from '../../base/vec3';
import { isTyped, type Metadata, NOTES } from '../../model/metadata';
import { type Affine, determinantOf, homogeneous, indicesToWorld } from '../../model/placement';
import type { Grid } from '../../tree/grid';
import { restored } from './recorded-frame';

/** A map from indices to the world, as a lattice along the axes and what else it does. */
export interface PlacedLattice {
  readonly voxelSize: Vec3;
  readonly origin: Vec3;
  readonly placement?: Affine;
}

/** Lengths that differ by less are those of a turned cube, whose matrix may have passed through float32. */
const SAME_LENGTH = 2 ** -21;

/** The voxel size is the length of each index axis in the world, so a turn or a mirror leaves distances as they are. */
export function placedLattice({ matrix, translation }: Affine): PlacedLattice {
  if (![...matrix, ...translation].every(Number.isFinite)) throw new InputError("the grid's transform is not finite");
  if (matrix.every((value, at) => (at % 4 === 0 ? value > 0 : value === 0)))
    return { voxelSize: vec3((axis) => matrix[4 * axis]), origin: translation };
  const lengths = vec3((column) => Math.hypot(...AXES.map((row) => matrix[3 * row + column])));
  const isCube = lengths.every((length) => Math.abs(length - lengths[0]) <= SAME_LENGTH * length);
  const voxelSize = vec3((axis) => Number(lengths[isCube ? 0 : axis].toPrecision(15)));
  const placement = { matrix: matrix.map((value, at) => value / voxelSize[at % 3]), translation };
  if (!(Math.abs(determinantOf(placement)) > 1e-12))
    throw new InputError("the grid's transform has a voxel size of zero");
  return { voxelSize, origin: ZERO, placement };
}

/** The inverse of `homogeneous`. */
export function affineOfColumns(numbers: ArrayLike<number>): Affine {
  return {
    matrix: AXES.flatMap((row) => AXES.map((column) => numbers[4 * column + row])),
    translation: vec3((axis) => numbers[12 + axis]),
  };
}

/** Splitting a matrix rounds it, so the reader notes the original. */
export function transformNote(transform: Affine): Metadata {
  return { [NOTES.transform]: { type: 'mat4d', bytes: asBytes(Float64Array.from(homogeneous(transform))) } };
}

type Placed = Pick<Grid, 'lattice' | 'placement' | 'metadata'>;

/**
 * The transform that the grid had in its file, bit for bit, unless something has moved or resampled it since. It is in
 * that file's frame: the `origin_shift` and `up_axis` of the grid's metadata still apply to it.
 */
export function untouchedTransform(grid: Placed): Affine | undefined {
  const note = grid.metadata?.[NOTES.transform];
  if (!isTyped(note)) return undefined;
  const original = affineOfColumns(new Float64Array(note.bytes.slice().buffer));
  const lattice = placedLattice(restored(original, grid.metadata));
  const [then, now] = [{ lattice, placement: lattice.placement }, grid].map(indicesToWorld).map(homogeneous);
  return then.every((value, at) => value === now[at]) ? original : undefined;
}
