import { vec3, type Vec3 } from '../../base/vec3';
import type { TreeSummary } from '../../engine/session/summary';
import { indexOf, worldOf } from '../../model/lattice';
import { inverted, placedBy, scaleOf, turnedBy } from '../../model/placement';

/** Where a grid's voxels are in the world. */
export type Space = Pick<TreeSummary, 'lattice' | 'placement'>;

export function centreOfVoxel({ lattice, placement }: Space, ijk: Vec3): Vec3 {
  return placedBy(placement, worldOf(lattice, ijk));
}

/** A position of the world, before the grid was moved, turned or scaled. */
export function unplaced({ placement }: Space, position: Vec3): Vec3 {
  return placedBy(placement && inverted(placement), position);
}

export function centreNear(space: Space, position: Vec3): Vec3 {
  const local = unplaced(space, position);
  return centreOfVoxel(
    space,
    vec3((axis) => indexOf(space.lattice, local[axis], axis)),
  );
}

/** In world units. */
export function voxelWidths({ lattice, placement }: Space): Vec3 {
  return vec3((axis) => lattice.voxelSize[axis] * scaleOf(placement));
}

/** The way through the world that so many voxels along the grid's axes make. */
export function wayOf({ lattice, placement }: Space, voxels: Vec3): Vec3 {
  const way = vec3((axis) => voxels[axis] * lattice.voxelSize[axis]);
  return placement ? turnedBy(placement, way) : way;
}

/** The whole numbers of voxels that come nearest to a way through the world. */
export function voxelsAlong({ lattice, placement }: Space, way: Vec3): Vec3 {
  const local = placement ? turnedBy(inverted(placement), way) : way;
  return vec3((axis) => Math.round(local[axis] / lattice.voxelSize[axis]) + 0);
}
