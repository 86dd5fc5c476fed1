import type { Box } from '../../base/vec3';
import type { Lattice } from '../../model/lattice';
import type { Layer } from '../../tree/layer';
import type { Frame } from './types';

/** Asks which voxels of a grid, which is not empty, lie in a region. The answer has tiles where it takes them whole. */
export interface RegionQuery {
  /** Without channels, and with the voxels first. */
  readonly layers: readonly Layer[];
  readonly lattice: Lattice;
  readonly bounds: Box;
  readonly frame: Frame;
  /** Leaves out the voxels that lie only partly in the region's voxels of the frame. */
  readonly wholly: boolean;
}
