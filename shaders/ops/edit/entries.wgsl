// Filters a layer's voxels or tiles one by one. The including file defines `fn isKept(lowest: vec3i) -> bool`, which is
// given the lowest voxel of each.
#include "ops/edit/mapping.wgsl"
#include "tree/sets/filter.wgsl"

struct Entries {
  spanBits: u32,
}

var<uniform> entries: Entries;
var<uniform> mapping: Mapping;

fn keptVoxels(leaf: u32, x: u32) -> Slab {
  var keep = Slab();
  for (var side = 0u; side < 2u; side++) {
    var word = 0u;
    for (var bits = sourceLeaves[leaf].slabs[x][side]; bits != 0u; bits &= bits - 1u) {
      let bit = firstTrailingBit(bits);
      let entry = sourceLeaves[leaf].origin + childAt(x * 64u + side * 32u + bit, 3u);
      word |= u32(isKept(entry << vec3u(entries.spanBits))) << bit;
    }
    keep |= select(Slab(word, 0u), Slab(0u, word), side == 1u);
  }
  return keep;
}
