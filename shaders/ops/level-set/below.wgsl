// Keeps the voxels whose value, times a sign, is below a level.
#include "tree/sets/filter.wgsl"

struct Params {
  sign: f32,
  level: f32,
}

var<uniform> params: Params;
var<storage, read> values: array<f32>;

fn keptVoxels(leaf: u32, x: u32) -> Slab {
  var kept = Slab();
  for (var bit = 0u; bit < 64u; bit++) {
    let rank = sourceRankInLeaf(leaf, x * 64u + bit);
    if (rank != NONE && values[rank] * params.sign < params.level) { kept |= shiftLeft64(vec2u(1u, 0u), bit); }
  }
  return kept;
}
