import shader from '../../../shaders/tree/channels/locate-voxels.wgsl';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import type { Topology } from '../topology';
import { allocateByRank } from './channel';
import { eachVoxel } from './each-voxel';
import type { IndexMap } from './index-map';

/** For each voxel of `visited`, the rank of its image in `searched`, or NONE. */
export function locateVoxels(gpu: Gpu, visited: Topology, searched: Topology, toSearched: IndexMap): OwnedBuffer {
  using ranks = allocateByRank(gpu, visited.voxelCount);
  eachVoxel(gpu, visited, shader, { ...searched.bind('searched'), toSearched, ranks });
  return ranks.share();
}
