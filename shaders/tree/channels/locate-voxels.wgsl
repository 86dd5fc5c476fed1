// For each voxel of one tree, the rank of its image in another, or NONE.
#include "tree/channels/each-voxel.wgsl"
#include "tree/channels/find-near.wgsl" as searched
#include "tree/channels/index-map.wgsl"

var<uniform> toSearched: IndexMap;
var<storage, read_write> ranks: array<u32>;

fn visitVoxel(voxel: vec3i, rank: u32) {
  ranks[rank] = searchedFindNear(mapIndex(toSearched, voxel));
}
