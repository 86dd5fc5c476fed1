// A whole tree, read-only. Include it "as" a name; `Tree.bind(name)` supplies the buffers. A kernel binds only those
// that it uses.
#include "tree/find.wgsl" as $

var<storage, read> $Leaves: array<Leaf>;

// A slab of a leaf that may be NONE.
fn $Slab(leaf: u32, x: u32) -> Slab {
  if (leaf == NONE) { return Slab(); }
  return $Leaves[leaf].slabs[x];
}

fn $VoxelCount(leaf: u32) -> u32 {
  return slabRank($Leaves[leaf].slabRanks, 7u) + popcount64($Leaves[leaf].slabs[7]);
}

// The slot of the leaf's active voxel that has n before it.
fn $NthSlot(leaf: u32, n: u32) -> u32 {
  let slabRanks = $Leaves[leaf].slabRanks;
  var x = 0u;
  for (var step = 4u; step > 0u; step >>= 1u) { x += select(0u, step, slabRank(slabRanks, x + step) <= n); }
  let slab = $Leaves[leaf].slabs[x];
  let rank = n - slabRank(slabRanks, x);
  let inLowWord = countOneBits(slab.x);
  let isHigh = rank >= inLowWord;
  return x * 64u + select(0u, 32u, isHigh) + nthBit(select(slab.x, slab.y, isHigh), rank - select(0u, inLowWord, isHigh));
}

// The mask word that holds `slot` of a leaf that may be NONE, with the rank of the word's first voxel.
fn $VoxelWord(leaf: u32, slot: u32) -> ChildWord {
  if (leaf == NONE) { return ChildWord(); }
  let slab = $Leaves[leaf].slabs[slot >> 6u];
  let first = $Leaves[leaf].firstVoxel + slabRank($Leaves[leaf].slabRanks, slot >> 6u);
  return select(ChildWord(slab.x, first), ChildWord(slab.y, first + countOneBits(slab.x)), (slot & 32u) != 0u);
}

// The rank in the grid of the voxel at `slot` of a leaf, or NONE if it is inactive.
fn $RankInLeaf(leaf: u32, slot: u32) -> u32 {
  return childIndex($VoxelWord(leaf, slot), slot);
}

fn $FindVoxel(voxel: vec3i) -> u32 {
  let leaf = $FindLeaf(cellOf(voxel));
  if (leaf == NONE) { return NONE; }
  return $RankInLeaf(leaf, slotOf(voxel, 3u));
}
