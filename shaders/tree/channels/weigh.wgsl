// What say each voxel has in the voxel that it goes into: none without a value, and in a mean its number of points.
#include "gpu/dispatch.wgsl"
#include "tree/nodes.wgsl"

// So that a byte times a weight fits a word.
const WEIGHT_BITS = 24u;

struct Params {
  count: u32,
  // A voxel's number among `counts` is word `index * stride + offset`.
  stride: u32,
  offset: u32,
}

var<uniform> params: Params;
var<storage, read> ranks: array<u32>;
var<storage, read> counts: array<u32>;
var<storage, read> totals: array<u32>;
var<storage, read_write> weights: array<u32>;
var<storage, read_write> knownRanks: array<u32>;

fn countAt(index: u32) -> u32 {
  return counts[index * params.stride + params.offset];
}

@compute @workgroup_size(GROUP)
fn skipGaps(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index < params.count) { knownRanks[index] = select(NONE, ranks[index], countAt(index) != 0u); }
}

@compute @workgroup_size(GROUP)
fn weighVoxels(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index >= params.count || ranks[index] == NONE) { return; }
  let count = countAt(index);
  let total = totals[ranks[index]];
  let shift = max(32u - countLeadingZeros(total), WEIGHT_BITS) - WEIGHT_BITS;
  let weight = (count >> shift) + u32((count >> shift) << shift != count);
  // Where no voxel has points they all weigh alike, and one that has them all keeps its values to the last bit.
  weights[index] = select(weight, 1u, count == total);
}
