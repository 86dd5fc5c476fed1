// Sets a bit for each point of a chunk whose voxel is in the grid.
#include "points/rank.wgsl"

var<storage, read_write> survives: array<atomic<u32>>;

@compute @workgroup_size(GROUP)
fn markSurvivors(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index >= chunk.count) { return; }
  let point = loadPoint(index);
  if (isSkipped(point)) { return; }
  // By the mask and not by rank, which a grid of 2^32 voxels or more would wrap.
  let voxel = voxelOf(point);
  let slot = slotOf(voxel, 3u);
  let word = gridSlab(gridFindLeaf(cellOf(voxel)), slot >> 6u)[(slot >> 5u) & 1u];
  if (((word >> (slot & 31u)) & 1u) != 0u) { atomicOr(&survives[index >> 5u], 1u << (index & 31u)); }
}
