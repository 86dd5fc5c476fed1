// The value of a level set at any voxel, where its inside is what its band encloses. Include it "as" a name;
// `bindBand` supplies the four buffers and the uniform.
//
// Nothing is stored for an empty slot. Take the smallest of its row, slab and node that holds a child. The slot is
// joined, through empty slots, to the last corner of the child before it there, or else to the first corner of the
// child after it. By the same argument, a child's first and last corners have the signs of its first and last voxels.
#include "tree/band-nodes.wgsl"
#include "tree/tree.wgsl" as $

var<uniform> $Band: ClosedBand;
var<storage, read> $Values: array<f32>;

// The empty words of an upper node's mask hold no index, but its children are in the order of their slots.
fn $SearchLowers(upper: u32, slot: u32) -> u32 {
  var low = $Root.uppers[upper].firstLower;
  var high = low + $Root.uppers[upper].lowerCount;
  while (low < high) {
    let middle = (low + high) / 2u;
    if (slotOf($Lowers[middle].origin >> vec3u(7u), UPPER_LEVEL) < slot) { low = middle + 1u; } else { high = middle; }
  }
  return low;
}

// The index of the first child at or after `slot`, which may be one past the last slot. A leaf's children are voxels.
fn $ChildFrom(level: u32, node: u32, slot: u32) -> u32 {
  if (level == UPPER_LEVEL) { return $SearchLowers(node, slot); }
  let inside = min(slot, (1u << (3u * level)) - 1u);
  var word: ChildWord;
  if (level == LEAF_LEVEL) { word = $VoxelWord(node, inside); } else { word = $Lowers[node].children[inside >> 5u]; }
  return word.y + countOneBits(word.x & select((1u << (slot & 31u)) - 1u, ~0u, slot > inside));
}

// Whether the first or the last active voxel of a node is inside. Below LEAF_LEVEL, `node` is a voxel.
fn $EndIsInside(level: u32, node: u32, isLast: bool) -> bool {
  var child = node;
  if (level >= UPPER_LEVEL) { child = $Root.uppers[child].firstLower + select(0u, $Root.uppers[child].lowerCount - 1u, isLast); }
  if (level >= LOWER_LEVEL) { child = $Lowers[child].firstLeaf + select(0u, $Lowers[child].leafCount - 1u, isLast); }
  if (level >= LEAF_LEVEL) { child = $Leaves[child].firstVoxel + select(0u, $VoxelCount(child) - 1u, isLast); }
  return isInsideValue($Values[child]);
}

// For an empty slot of a node.
fn $SlotIsInside(level: u32, node: u32, slot: u32) -> bool {
  let next = $ChildFrom(level, node, slot);
  var isAfterChild = false;
  for (var bits = level; bits <= 3u * level; bits += level) {
    let first = (slot >> bits) << bits;
    isAfterChild = $ChildFrom(level, node, first) < next;
    if (isAfterChild || $ChildFrom(level, node, first + (1u << bits)) > next) { break; }
  }
  return $EndIsInside(level - 1u, next - u32(isAfterChild), isAfterChild);
}

// For a root tile without an upper node, which is joined to the one before it along z, if there is one.
fn $RootTileIsInside(tile: vec3i) -> bool {
  var before = NONE;
  for (var upper = 0u; upper < $Band.upperCount; upper++) {
    let other = $Root.uppers[upper].tile;
    if (all(other.xy == tile.xy) && other.z < tile.z) { before = upper; }
  }
  return before != NONE && $EndIsInside(UPPER_LEVEL, before, true);
}

// For a voxel that is not active. `leaf` is the one that holds it, or NONE.
fn $GapIsInside(leaf: u32, voxel: vec3i) -> bool {
  var level = LEAF_LEVEL;
  var node = leaf;
  var child = voxel;
  if (node == NONE) {
    level = LOWER_LEVEL;
    child = cellOf(voxel);
    node = $FindLower(child);
  }
  if (node == NONE) {
    level = UPPER_LEVEL;
    child = voxel >> vec3u(7u);
    node = $FindUpper(voxel >> vec3u(12u));
  }
  if (node == NONE) { return $RootTileIsInside(voxel >> vec3u(12u)); }
  return $SlotIsInside(level, node, slotOf(child, level));
}

// The distance in the band, and else the background, negated inside.
fn $ValueAt(voxel: vec3i) -> f32 {
  let leaf = $FindLeaf(cellOf(voxel));
  let rank = $RankInLeaf(leaf, slotOf(voxel, 3u));
  if (rank != NONE) { return $Values[rank]; }
  return select($Band.background, -$Band.background, $GapIsInside(leaf, voxel));
}
