// What a source of voxels calls to feed the tree builder. The builder runs the source's kernel once for each pass.
// Setting a bit twice changes nothing, so the result does not depend on the order of threads.
#include "common/dispatch.wgsl"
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

fn setBits(word: u32, bits: u32) {
  // Most bits are set many times, and a load does not queue behind other threads as an update does.
  if ((bits & ~atomicLoad(&marks[word])) != 0u) { atomicOr(&marks[word], bits); }
}

// Before the voxel pass: says that this leaf holds a voxel. It costs only time to name one that stays empty.
fn markLeaf(cell: vec3i) {
  if (PASS == NODE_PASS) {
    let node = markedFindUpper(cell >> vec3u(marking.shift));
    let slot = slotOf(cell >> vec3u(marking.shift - 5u), 5u);
    if (node != NONE) { setBits(node * UPPER_WORDS + (slot >> 5u), 1u << (slot & 31u)); }
  } else {
    let lower = markedFindLower(cell);
    let slot = slotOf(cell, 4u);
    if (lower != NONE) { setBits(lower * LOWER_WORDS + (slot >> 5u), 1u << (slot & 31u)); }
  }
}

// In the voxel pass: activates voxels of the leaf that `markedFindLeaf` gave.
fn markSlab(leaf: u32, x: u32, slab: Slab) {
  if (leaf == NONE) { return; }
  if (slab.x != 0u) { atomicOr(&marks[leaf * LEAF_WORDS + x * 2u], slab.x); }
  if (slab.y != 0u) { atomicOr(&marks[leaf * LEAF_WORDS + x * 2u + 1u], slab.y); }
}

// In any pass.
fn markVoxel(voxel: vec3i) {
  if (PASS != VOXEL_PASS) {
    markLeaf(cellOf(voxel));
    return;
  }
  let leaf = markedFindLeaf(cellOf(voxel));
  let slot = slotOf(voxel, 3u);
  if (leaf != NONE) { setBits(leaf * LEAF_WORDS + (slot >> 5u), 1u << (slot & 31u)); }
}
