// Keeps the tiles of 8 voxels that strokes cut through, or else those that they do not erase.
#include "ops/edit/cell-fate.wgsl"
#include "tree/sets/filter-each.wgsl"

struct Params {
  keepsMixed: u32,
}

var<uniform> params: Params;

fn isEntryKept(cell: vec3i) -> bool {
  let fate = fateOf(cell);
  return select(!fate.isErased, fate.isMixed, params.keepsMixed != 0u);
}
