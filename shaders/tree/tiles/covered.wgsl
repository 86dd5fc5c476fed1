// Keeps the voxels or tiles that do not lie in a layer of larger tiles.
#include "tree/sets/filter.wgsl"
#include "tree/tree.wgsl" as larger

struct Params {
  // At least 3, so a whole leaf lies in one of the larger tiles.
  shift: u32,
}

var<uniform> params: Params;

fn keptVoxels(leaf: u32, x: u32) -> Slab {
  let isCovered = largerFindVoxel(sourceLeaves[leaf].origin >> vec3u(params.shift)) != NONE;
  return Slab(select(~0u, 0u, isCovered));
}
