// Feeds the builder with the image of each voxel on a coarser lattice.
#include "build/mark.wgsl"
#include "channels/each-voxel.wgsl"
#include "channels/index-map.wgsl"

var<uniform> toCoarse: IndexMap;

fn visitVoxel(voxel: vec3i, rank: u32) {
  markVoxel(mapIndex(toCoarse, voxel));
}
