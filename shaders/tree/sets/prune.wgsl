// Keeps the voxels whose bit, by rank, is set in a mask.
#include "tree/sets/filter.wgsl"

var<storage, read> mask: array<u32>;

fn keptVoxels(leaf: u32, x: u32) -> Slab {
  var rank = sourceLeaves[leaf].firstVoxel + slabRank(sourceLeaves[leaf].slabRanks, x);
  var keep = Slab();
  for (var side = 0u; side < 2u; side++) {
    var word = 0u;
    for (var bits = sourceLeaves[leaf].slabs[x][side]; bits != 0u; bits &= bits - 1u) {
      word |= ((mask[rank >> 5u] >> (rank & 31u)) & 1u) << firstTrailingBit(bits);
      rank++;
    }
    keep |= select(Slab(word, 0u), Slab(0u, word), side == 1u);
  }
  return keep;
}
