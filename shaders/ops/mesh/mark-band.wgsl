// The voxels nearer to a triangle than the band's width.
#include "ops/mesh/distance.wgsl"
#include "ops/mesh/mark-tile.wgsl"

fn covers(offset: vec3i) -> bool {
  return nearness(offset) != 0u;
}
