// Sets a bit for each record of a chunk that is no point, or whose voxel is not in the grid.
#include "ops/points/rank.wgsl"

var<storage, read_write> removed: array<atomic<u32>>;

// By the mask and not by rank, which a grid of 2^32 voxels or more would wrap.
fn isInGrid(point: StoredPoint) -> bool {
  if (isSkipped(point)) { return false; }
  let voxel = voxelOf(point);
  let slot = slotOf(voxel, 3u);
  let word = gridSlab(gridFindLeaf(cellOf(voxel)), slot >> 6u)[(slot >> 5u) & 1u];
  return ((word >> (slot & 31u)) & 1u) != 0u;
}

@compute @workgroup_size(GROUP)
fn markRemoved(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index >= chunk.count) { return; }
  if (!isInGrid(loadPoint(index))) { atomicOr(&removed[index >> 5u], 1u << (index & 31u)); }
}
