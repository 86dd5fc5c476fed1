import leafSizes from '../../../shaders/tree/probe/leaf-sizes.wgsl';
import pointCounts from '../../../shaders/tree/probe/point-counts.wgsl';
import type { Gpu } from '../../gpu/gpu';
import { requireCounts } from '../channels/channel';
import { countItems } from '../channels/histogram';
import type { Grid } from '../grid';
import type { Topology } from '../topology';

/** How many items have a value from `from` to `to`, both included. */
export interface Bin {
  readonly from: number;
  readonly to: number;
  readonly count: number;
}

const LEAF_VOXELS = 512;

/** Leaves by their number of active voxels, in bins of equal width from 1 to 512. */
export async function voxelsPerLeaf(gpu: Gpu, topology: Topology, width = 16): Promise<Bin[]> {
  using bins = gpu.zeroed(LEAF_VOXELS * 4);
  countItems(gpu, leafSizes, topology.leafCount, { ...topology.bind('grid'), bins });
  const leaves = new Uint32Array(await gpu.read(bins));
  return Array.from({ length: Math.ceil(LEAF_VOXELS / width) }, (_, bin) => {
    const to = Math.min((bin + 1) * width, LEAF_VOXELS);
    return { from: bin * width + 1, to, count: leaves.subarray(bin * width, to).reduce((sum, count) => sum + count) };
  });
}

/** Voxels by their `count` channel, in bins of 0, 1, 2 to 3, 4 to 7 and so on, from the first in use to the last. */
export async function pointsPerVoxel(gpu: Gpu, grid: Grid): Promise<Bin[]> {
  const counts = requireCounts(grid);
  using bins = gpu.zeroed(33 * 4);
  countItems(gpu, pointCounts, grid.voxelCount, { counts, bins });
  const voxels = [...new Uint32Array(await gpu.read(bins))];
  return voxels
    .map((count, bits) => ({ from: Math.floor(2 ** (bits - 1)), to: 2 ** bits - 1, count }))
    .slice(voxels.findIndex(Boolean), voxels.findLastIndex(Boolean) + 1);
}
