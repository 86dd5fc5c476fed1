import placedShader from '../../../shaders/tree/channels/locate-placed.wgsl';
import shader from '../../../shaders/tree/channels/locate-voxels.wgsl';
import { toVec3, ZERO } from '../../base/vec3';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import type { Affine } from '../../model/placement';
import { affineMap } from '../affine-map';
import type { Topology } from '../topology';
import { allocateByRank } from './channel';
import { eachVoxel } from './each-voxel';
import type { IndexMap } from './index-map';

/** For each voxel of `visited`, the rank of the voxel that holds its image in `searched`, or NONE. */
export function locateVoxels(gpu: Gpu, visited: Topology, searched: Topology, map: IndexMap | Affine): OwnedBuffer {
  using ranks = allocateByRank(gpu, visited.voxelCount);
  const bound = { ...searched.bind('searched'), ranks };
  if ('matrix' in map) {
    const toSearched = affineMap(map, visited.bounds?.min ?? ZERO, toVec3(0.5));
    eachVoxel(gpu, visited, placedShader, { ...bound, toSearched });
  } else eachVoxel(gpu, visited, shader, { ...bound, toSearched: map });
  return ranks.share();
}
