// Keeps the voxels or tiles whose value has the bits of a given one.
#include "tree/sets/filter.wgsl"

struct Params {
  components: u32,
}

var<uniform> params: Params;
var<storage, read> values: array<u32>;
var<storage, read> row: array<u32>;

fn keptVoxels(leaf: u32, x: u32) -> Slab {
  var kept = Slab();
  for (var bit = 0u; bit < 64u; bit++) {
    let rank = sourceRankInLeaf(leaf, x * 64u + bit);
    var isEqual = rank != NONE;
    for (var c = 0u; isEqual && c < params.components; c++) { isEqual = values[rank * params.components + c] == row[c]; }
    kept |= shiftLeft64(vec2u(u32(isEqual), 0u), bit);
  }
  return kept;
}
