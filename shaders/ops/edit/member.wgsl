// Picks the voxels of a tree that is in the frame's indices.
#include "ops/edit/picked.wgsl"
#include "tree/tree.wgsl" as region

fn isPicked(voxel: vec3i) -> bool {
  return regionFindVoxel(voxel) != NONE;
}
