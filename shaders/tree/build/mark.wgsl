// What a source of voxels calls to feed the tree builder. The builder runs the source's kernel once for each pass.
// Setting a bit twice changes nothing, so the result does not depend on the order of threads.
#include "gpu/dispatch.wgsl"
#include "tree/find.wgsl" as marked

const NODE_PASS = 0u;
const LEAF_PASS = 1u;
const VOXEL_PASS = 2u;
override PASS: u32;

struct Marking {
  // In the node pass, a root entry is 2^shift leaves wide.
  shift: u32,
}

var<uniform> marking: Marking;
var<storage, read_write> marks: array<atomic<u32>>;

// Bits of one word of `marks`. With no bits, the word may be out of range.
struct Mark {
  word: u32,
  bits: u32,
}

// A thread's marks tend to share a lower node. No lower node lies this far out.
var<private> recentNode = vec3i(0x40000000);
var<private> recentLower: u32;

fn lowerToMark(cell: vec3i) -> u32 {
  let node = cell >> vec3u(4u);
  if (any(node != recentNode)) {
    recentNode = node;
    recentLower = markedFindLower(cell);
  }
  return recentLower;
}

fn markAt(node: u32, nodeWords: u32, slot: u32) -> Mark {
  return Mark(node * nodeWords + (slot >> 5u), u32(node != NONE) << (slot & 31u));
}

// The bit that stands for a voxel in this pass.
fn markOf(voxel: vec3i) -> Mark {
  let cell = cellOf(voxel);
  if (PASS == NODE_PASS) {
    return markAt(markedFindUpper(cell >> vec3u(marking.shift)), UPPER_WORDS, slotOf(cell >> vec3u(marking.shift - 5u), 5u));
  }
  let lower = lowerToMark(cell);
  let slot = slotOf(cell, 4u);
  if (PASS == LEAF_PASS || lower == NONE) { return markAt(lower, LOWER_WORDS, slot); }
  return markAt(childIndex(markedLowers[lower].children[slot >> 5u], slot), LEAF_WORDS, slotOf(voxel, 3u));
}

fn setMark(mark: Mark) {
  // Most bits are set many times, and a load does not queue behind other threads as an update does.
  if (mark.bits != 0u && (mark.bits & ~atomicLoad(&marks[mark.word])) != 0u) { atomicOr(&marks[mark.word], mark.bits); }
}

// In any pass.
fn markVoxel(voxel: vec3i) {
  setMark(markOf(voxel));
}

// Before the voxel pass: says that this leaf holds a voxel. It costs only time to name one that stays empty.
fn markLeaf(cell: vec3i) {
  markVoxel(cell << vec3u(3u));
}

// In the voxel pass: activates voxels of the leaf that `markedFindLeaf` gave.
fn markSlab(leaf: u32, x: u32, slab: Slab) {
  if (leaf == NONE) { return; }
  if (slab.x != 0u) { atomicOr(&marks[leaf * LEAF_WORDS + x * 2u], slab.x); }
  if (slab.y != 0u) { atomicOr(&marks[leaf * LEAF_WORDS + x * 2u + 1u], slab.y); }
}
