// The voxels nearer to a triangle than the band's width.
#include "mesh/distance.wgsl"
#include "mesh/mark-tile.wgsl"

fn covers(offset: vec3i) -> bool {
  return nearness(offset) != 0u;
}
