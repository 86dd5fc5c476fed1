// For each record of a chunk, the rank of its voxel, or NONE.
#include "ops/points/rank.wgsl"

var<storage, read_write> ranks: array<u32>;

@compute @workgroup_size(GROUP)
fn locatePoints(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index < chunk.count) { ranks[index] = rankOfPoint(loadPoint(index)); }
}
