// The voxels nearer to a triangle than the band's width.
#include "ops/mesh/distance.wgsl"
#include "ops/mesh/mark-tile.wgsl"

fn covers(offset: vec3i) -> bool {
  return nearness(offset) != 0u;
}

fn prepareBoxes(tile: Tile) -> Ramp {
  return rampFrom(tile.triangle.a, unitOf(normalDirection(tile.triangle)), tile);
}

fn mayCover(low: vec3i, high: vec3i) -> bool {
  return true;
}
