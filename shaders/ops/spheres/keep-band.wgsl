// Drops the voxels that lie deeper than the band in some sphere.
#include "ops/spheres/depth.wgsl"
#include "tree/sets/filter.wgsl"

var<storage, read> depths: array<u32>;

fn keptVoxels(leaf: u32, x: u32) -> Slab {
  var kept = Slab();
  for (var bit = 0u; bit < 64u; bit++) {
    let rank = sourceRankInLeaf(leaf, x * 64u + bit);
    if (rank != NONE && depths[rank] != DEEPER_THAN_BAND) { kept |= shiftLeft64(vec2u(1u, 0u), bit); }
  }
  return kept;
}
