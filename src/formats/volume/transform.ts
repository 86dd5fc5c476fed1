import { viewOf } from '../../base/binary';
import { toVec3, vec3 } from '../../base/vec3';
import { type Affine, scaled } from '../../model/placement';
import type { GridHeader } from '../nvdb/header';
import { GRID, MAP } from '../nvdb/structs';

/** From a grid's indices to its world. fVDB writes a map of cubes as wide as x, and the true sizes only beside it. */
export function affineOf({ map, bytes }: GridHeader): Affine {
  const [matrix, translation] = [map.slice(MAP.matrix, MAP.inverse), vec3((axis) => map[MAP.translation + axis])];
  const sizes = vec3((axis) => viewOf(bytes).getFloat64(GRID.voxelSize + 8 * axis, true));
  const [side] = matrix;
  const isOfCubes = scaled(toVec3(side), translation).matrix.every((value, at) => value === matrix[at]);
  // NanoVDB takes each size as the difference of two mapped corners, which rounds it by as much as the translation.
  const isMeasured = (size: number, axis: number) =>
    Math.abs(size - side) <= 2 * Number.EPSILON * (side + Math.abs(translation[axis]));
  const isFvdbs = isOfCubes && sizes[0] === side && sizes.every((size) => size > 0) && !sizes.every(isMeasured);
  return isFvdbs ? scaled(sizes, translation) : { matrix, translation };
}
