import { POSITION_BITS } from '../../../shaders/ops/mesh/fixed.wgsl';
import { InputError } from '../../base/errors';
import { AXES, type Box, vec3 } from '../../base/vec3';
import type { Lattice } from '../../model/lattice';

export { POSITION_BITS };
export const POSITION_UNITS = 2 ** POSITION_BITS;

/** Float64 must hold a position's fraction bits as well as its voxel. */
export function checkFixedPointRange({ anchor, voxelSize }: Lattice, { min, max }: Box): void {
  const furthest = AXES.map((axis) => Math.max(anchor[axis] - min[axis], max[axis] - anchor[axis]) / voxelSize[axis]);
  if (Math.max(...furthest) * POSITION_UNITS < 2 ** 52) return;
  throw new InputError(`The voxel size ${voxelSize[0]} is too fine for coordinates this far from the origin.`);
}

export function grownBox({ min, max }: Box, margin: number): Box {
  return { min: vec3((axis) => min[axis] - margin), max: vec3((axis) => max[axis] + margin) };
}
