import type { Box } from '../../base/vec3';
import type { Lattice } from '../../model/lattice';
import type { Cancellable } from '../../tree/source';
import type { Topology } from '../../tree/topology';
import type { Frame } from './types';

/** Asks which voxels of a grid, which is not empty, lie in a region. The caller keeps the topology alive. */
export interface RegionQuery extends Cancellable {
  readonly topology: Topology;
  readonly lattice: Lattice;
  readonly bounds: Box;
  readonly frame: Frame;
  /** Leaves out the voxels that lie only partly in the region's voxels of the frame. */
  readonly wholly: boolean;
}
