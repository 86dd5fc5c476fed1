// Picks the voxels of a layer that is in the frame's indices.
#include "ops/edit/picked.wgsl"
#include "tree/tree.wgsl" as region

struct Params {
  spanBits: u32,
}

var<uniform> params: Params;

fn isPicked(voxel: vec3i) -> bool {
  return regionFindVoxel(voxel >> vec3u(params.spanBits)) != NONE;
}
