// Finishes a measured tree. One workgroup a lower node ranks its voxels in the grid; one an upper node bounds it.
#include "tree/nodes.wgsl"
#include "tree/build/box-reduce.wgsl"
#include "tree/build/tally-sum.wgsl"

struct Params {
  lowerCount: u32,
  upperCount: u32,
}

var<uniform> params: Params;
var<storage, read_write> root: Root;
var<storage, read> lowers: array<Lower>;
var<storage, read_write> leaves: array<Leaf>;

fn rankVoxels(lower: u32, lane: u32) {
  let before = tallyBefore(lower, params.lowerCount, lane);
  let first = add64(vec2u(before.x, 0u), shiftLeft64(vec2u(before.y, 0u), 11u));
  for (var i = lane; i < lowers[lower].leafCount; i += GROUP) {
    let leaf = lowers[lower].firstLeaf + i;
    let rank = add64(first, vec2u(leaves[leaf].firstVoxel, 0u));
    leaves[leaf].firstVoxel = rank.x;
    if (rank.y != 0u) { leaves[leaf].firstVoxelHigh = rank.y; }
  }
}

fn boundUpper(upper: u32, lane: u32) {
  var low = vec3i(INT_MAX);
  var high = vec3i(INT_MIN);
  let first = root.uppers[upper].firstLower;
  let end = first + root.uppers[upper].lowerCount;
  for (var lower = first + lane; lower < end; lower += GROUP) {
    low = min(low, lowers[lower].boxMin);
    high = max(high, lowers[lower].boxMax);
  }
  if (first + lane < end) { reduceBox(low, high); }
  workgroupBarrier();
  if (lane == 0u) {
    root.uppers[upper].boxMin = reducedMin();
    root.uppers[upper].boxMax = reducedMax();
  }
}

@compute @workgroup_size(GROUP)
fn rankAndBound(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let index = groupIndex(group);
  if (index < params.upperCount) {
    boundUpper(index, lane);
  } else if (index < params.upperCount + params.lowerCount) {
    rankVoxels(index - params.upperCount, lane);
  }
}
