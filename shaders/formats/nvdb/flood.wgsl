// Tells which side of a level set's closed band an empty slot is on, with nothing stored and no passes.
//
// Take the smallest of the slot's row, slab and node that holds a child. The slot is joined, through empty slots, to
// the last corner of the child before it there, or else to the first corner of the child after it. By the same
// argument, a child's first and last corners have the signs of its first and last active voxels.
#include "tree/tree.wgsl" as grid
#include "tree/channels/field.wgsl"
#include "formats/volume/levels.wgsl"

// The empty words of an upper node's mask hold no index, but its children are in the order of their slots.
fn searchLowers(upper: u32, slot: u32) -> u32 {
  var low = gridRoot.uppers[upper].firstLower;
  var high = low + gridRoot.uppers[upper].lowerCount;
  while (low < high) {
    let middle = (low + high) / 2u;
    if (slotOf(gridLowers[middle].origin >> vec3u(7u), UPPER) < slot) { low = middle + 1u; } else { high = middle; }
  }
  return low;
}

// The index of the first child at or after `slot`, which may be one past the last slot. A leaf's children are voxels.
fn childFrom(level: u32, node: u32, slot: u32) -> u32 {
  let inside = min(slot, (1u << (3u * level)) - 1u);
  var word: ChildWord;
  switch (level) {
    case LEAF: { word = gridVoxelWord(node, inside); }
    case LOWER: { word = gridLowers[node].children[inside >> 5u]; }
    default: { return searchLowers(node, slot); }
  }
  return word.y + countOneBits(word.x & select((1u << (slot & 31u)) - 1u, ~0u, slot > inside));
}

// Whether the first or the last active voxel of a node is inside. Below LEAF, `node` is a voxel.
fn endIsInside(level: u32, node: u32, isLast: bool) -> bool {
  var child = node;
  for (var bits = level; bits >= LEAF; bits--) {
    child = childFrom(bits, child, u32(isLast) << (3u * bits)) - u32(isLast);
  }
  // By the bits, because a GPU may take a tiny negative number for zero. -0 is not inside.
  return storedAt(child, 0u) > 0x80000000u;
}

fn slotIsInside(level: u32, node: u32, slot: u32) -> bool {
  let next = childFrom(level, node, slot);
  var isAfterChild = false;
  for (var bits = level; bits <= 3u * level; bits += level) {
    let first = (slot >> bits) << bits;
    isAfterChild = childFrom(level, node, first) < next;
    if (isAfterChild || childFrom(level, node, first + (1u << bits)) > next) { break; }
  }
  return endIsInside(level - 1u, next - u32(isAfterChild), isAfterChild);
}
