// Removes voxels or tiles one by one. The including file defines `fn isEntryKept(entry: vec3i) -> bool`.
#include "tree/sets/filter.wgsl"

fn keptVoxels(leaf: u32, x: u32) -> Slab {
  var keep = Slab();
  for (var side = 0u; side < 2u; side++) {
    var word = 0u;
    for (var bits = sourceLeaves[leaf].slabs[x][side]; bits != 0u; bits &= bits - 1u) {
      let bit = firstTrailingBit(bits);
      let entry = sourceLeaves[leaf].origin + childAt(x * 64u + side * 32u + bit, 3u);
      word |= u32(isEntryKept(entry)) << bit;
    }
    keep |= select(Slab(word, 0u), Slab(0u, word), side == 1u);
  }
  return keep;
}
