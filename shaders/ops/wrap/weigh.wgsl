// Fills bricks with the weight of each voxel's points, or with their mean depth times that.
#include "ops/level-set/bricks.wgsl"
#include "tree/tree.wgsl" as source

// More points than this weigh no more.
const FULL = 16;

struct Params {
  droppedBits: u32,
  wantsDepths: u32,
}

var<uniform> params: Params;
var<storage, read> sums: array<vec2i>;

@compute @workgroup_size(GROUP)
fn weigh(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (isPastBricks(index)) { return; }
  let rank = sourceFindVoxel(voxelAt(index));
  var value = 0;
  if (rank != NONE && sums[rank].y > 0) {
    let sum = sums[rank];
    value = select(ONE, (sum.x / sum.y) << params.droppedBits, params.wantsDepths != 0u) * min(sum.y, FULL) / FULL;
  }
  result[index] = wordOf(value, false);
}
