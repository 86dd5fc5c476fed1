// Feeds the builder with the image of each voxel on a coarser lattice.
#include "tree/build/mark.wgsl"
#include "tree/channels/each-voxel.wgsl"
#include "tree/channels/index-map.wgsl"

var<uniform> toCoarse: IndexMap;

fn visitVoxel(voxel: vec3i, rank: u32) {
  markVoxel(mapIndex(toCoarse, voxel));
}
