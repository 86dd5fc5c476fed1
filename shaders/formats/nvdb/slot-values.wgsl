// The value of any slot that holds no child.
#include "tree/tree.wgsl" as grid
#include "formats/nvdb/summary.wgsl"
#include "formats/volume/slots.wgsl"

// False where every such slot but an active voxel holds the background.
override HAS_PLANES: bool;

// Word `part` of the value of a tile or an inactive voxel.
fn slotWord(level: u32, node: u32, slot: u32, part: u32) -> u32 {
  if (HAS_PLANES) {
    let word = wordOf(level, node, slot);
    let bit = 1u << (slot & 31u);
    if ((planeWord(planes.inside, word) & bit) != 0u) { return fills.inside[part >> 2u][part & 3u]; }
    if ((listedIn(word) & bit) != 0u) { return valueAt(listedRow(word, slot), part); }
  }
  return fills.background[part >> 2u][part & 3u];
}

// The value of any voxel, in a grid whose values are one word.
fn voxelWord(leaf: u32, slot: u32) -> u32 {
  let rank = gridRankInLeaf(leaf, slot);
  if (rank == NONE) { return slotWord(LEAF, leaf, slot, 0u); }
  return valueAt(rank, 0u);
}
