import { AXES, type Box, extentOf, unionOfBoxes, vec3, type Vec3, ZERO } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { createLattice, shiftToCentre } from '../../model/lattice';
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

/**
 * The grid as seen from `origin`. Consumers hold indices in float32 too, so those move to the data as well, unless the
 * user pinned them.
 */
export async function movedTo(gpu: Gpu, grid: Grid, origin: Vec3, options: Cancellable = {}): Promise<Grid> {
  if (!origin.some(Boolean)) return grid.share();
  const shift = grid.lattice.pinned ? grid.lattice.shift : shiftToCentre(grid.lattice, grid.topology.bounds);
  using near = await Grid.shifted(gpu, grid, shift, options);
  const { lattice } = near;
  const local = vec3((axis) => lattice.origin[axis] - origin[axis]);
  return new Grid({ ...near, lattice: createLattice(lattice.voxelSize, local) });
}
