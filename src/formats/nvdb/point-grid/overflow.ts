import { InputError } from '../../../base/errors';
import { formatCount } from '../../../base/format';
import type { Vec3 } from '../../../base/vec3';
import type { Gpu } from '../../../gpu/gpu';
import { changedLattice, type Lattice } from '../../../model/lattice';
import type { PointCloud } from '../../../ops/points/cloud';
import { formatSize, scaledSize, VoxelSizeError } from '../../../ops/points/fitting-size';
import { fullestVoxel } from '../../../ops/points/occupancy';
import { voxelize } from '../../../ops/points/voxelize';
import type { Cancellable } from '../../../tree/source';
import { Buckets, MAX_LEAF_POINTS } from './buckets';
import { RegroupedCloud } from './regrouped';

const MAX_TRIES = 40;

/** A finer size at which the whole cloud has been counted and fits, or else why there is none. */
async function sizeThatWorks(
  gpu: Gpu,
  cloud: PointCloud,
  lattice: Lattice,
  overflow: number,
  options: Cancellable,
): Promise<Vec3 | string> {
  let { voxelSize } = lattice;
  using points = new RegroupedCloud(cloud);
  try {
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      // The points in a leaf of a surface go with the square of the size. Rounding up undoes part of the step.
      voxelSize = scaledSize(voxelSize, 0.39 * Math.min(1, 1.6 * Math.sqrt(MAX_LEAF_POINTS / overflow)));
      using grid = await voxelize(gpu, cloud, changedLattice(lattice, { voxelSize }), options);
      using buckets = new Buckets(gpu, grid, points);
      ({ overflow } = await buckets.tally());
      if (overflow === 0) return voxelSize;
      const fullest = await fullestVoxel(gpu, grid, cloud, MAX_LEAF_POINTS);
      if (fullest.coincide)
        return `No voxel size helps, because ${formatCount(fullest.points)} points are at one position.`;
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  return `The points are so close together that no usable voxel size parts them (tried down to ${formatSize(voxelSize)}).`;
}

/** The error for a leaf of `overflow` points. */
export async function leafOverflowError(
  gpu: Gpu,
  cloud: PointCloud,
  lattice: Lattice,
  overflow: number,
  options: Cancellable,
): Promise<InputError> {
  const limit = `a point grid allows ${formatCount(MAX_LEAF_POINTS)}`;
  const cause = `At a voxel size of ${formatSize(lattice.voxelSize)}, one leaf holds ${formatCount(overflow)} points, and ${limit}.`;
  const advice = await sizeThatWorks(gpu, cloud, lattice, overflow, options);
  return typeof advice === 'string' ? new InputError(`${cause} ${advice}`) : new VoxelSizeError(cause, advice);
}
