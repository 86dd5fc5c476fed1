import sharedFaces from '../../../shaders/tree/probe/shared-faces.wgsl';
import type { Gpu } from '../../gpu/gpu';
import { sumItems } from '../channels/histogram';
import type { Topology } from '../topology';

const SLABS_PER_LEAF = 8;
const VOXELS_PER_SLAB = 64;

/** How many faces lie between an active and an inactive voxel. */
export async function countFaces(gpu: Gpu, topology: Topology): Promise<number> {
  const slabs = topology.leafCount * SLABS_PER_LEAF;
  const shared = await sumItems(gpu, sharedFaces, slabs, 3 * VOXELS_PER_SLAB, topology.bind('grid'));
  return 6 * topology.voxelCount - 2 * shared;
}
