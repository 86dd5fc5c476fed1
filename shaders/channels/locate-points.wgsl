// For each record of a chunk, the rank of its voxel, or NONE.
#include "common/dispatch.wgsl"
#include "points/points.wgsl"
#include "tree/tree.wgsl" as searched

var<storage, read_write> ranks: array<u32>;

@compute @workgroup_size(GROUP)
fn locatePoints(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index >= chunk.count) { return; }
  let point = loadPoint(index);
  var rank = NONE;
  if (!isSkipped(point)) { rank = searchedFindVoxel(voxelOf(point)); }
  ranks[index] = rank;
}
