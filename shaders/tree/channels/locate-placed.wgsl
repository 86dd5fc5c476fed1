// As locate-voxels.wgsl, between lattices that may be turned against each other.
#include "tree/affine-map.wgsl"
#include "tree/channels/each-voxel.wgsl"
#include "tree/tree.wgsl" as searched

var<uniform> toSearched: AffineMap;
var<storage, read_write> ranks: array<u32>;

fn visitVoxel(voxel: vec3i, rank: u32) {
  ranks[rank] = searchedFindVoxel(mapAffine(toSearched, voxel).whole);
}
