// Feeds the builder the voxels at which a line along z enters or leaves the mesh.
#include "tree/build/mark.wgsl"
#include "ops/mesh/crossings.wgsl"

fn recordCrossing(voxel: vec3i, enters: bool) {
  markVoxel(voxel);
}
