import { AXES, type Box, extentOf, unionOfBoxes, vec3, type Vec3, ZERO } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { shiftToCentre } from '../../model/lattice';
import { Grid } from '../../tree/grid';
import type { Cancellable } from '../../tree/source';

/** Beyond these, float32 is coarser than a hundredth of a voxel, or than a millimetre in a model in metres. */
const FAR_VOXELS = 2 ** 17;
const FAR_UNITS = 10_000;

/** A round place amid the grids if they lie far from the origin, as surveys do, and otherwise the origin. */
export function localOrigin(grids: readonly Grid[]): Vec3 {
  const box: Box | null = unionOfBoxes(grids.map((grid) => grid.worldBounds));
  if (!box) return ZERO;
  const { min, max } = box;
  const voxel = Math.min(...grids.flatMap(({ lattice }) => lattice.voxelSize));
  const extent = extentOf(box);
  const distance = Math.max(...AXES.flatMap((axis) => [min[axis], -max[axis]]));
  if (distance <= Math.max(extent, Math.min(FAR_UNITS, FAR_VOXELS * voxel))) return ZERO;
  const exponent = Math.floor(Math.log10(extent / 2));
  return vec3((axis) => Number(`${BigInt(Math.round((min[axis] + max[axis]) / 2 / 10 ** exponent))}e${exponent}`));
}

/** Consumers hold indices in float32 too, so around a local origin those move to the data, unless the user pinned them. */
export function nearItsData(gpu: Gpu, grid: Grid, options: Cancellable = {}): Promise<Grid> {
  const { lattice } = grid;
  return Grid.shifted(gpu, grid, lattice.pinned ? lattice.shift : shiftToCentre(lattice, grid.bounds), options);
}
