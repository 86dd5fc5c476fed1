// Adds up the change of the winding number at each voxel of a tree that has a leaf wherever there is one.
#include "ops/mesh/crossings.wgsl"
#include "tree/find.wgsl" as grid

// A signed byte for every voxel of every leaf. A negative one borrows from the next in its word.
var<storage, read_write> changes: array<atomic<i32>>;

fn recordCrossing(voxel: vec3i, enters: bool) {
  let leaf = gridFindLeaf(cellOf(voxel));
  let slot = slotOf(voxel, 3u);
  if (leaf != NONE) { atomicAdd(&changes[leaf * 128u + slot / 4u], select(-1, 1, enters) << (slot % 4u * 8u)); }
}
