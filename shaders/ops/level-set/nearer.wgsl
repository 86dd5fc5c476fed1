// Where two level sets both have a voxel of their union, leaves its channels to the one whose surface it is.
#include "gpu/dispatch.wgsl"
#include "tree/nodes.wgsl"

struct Params {
  count: u32,
}

var<uniform> params: Params;
var<storage, read> firstValues: array<f32>;
var<storage, read> secondValues: array<f32>;
var<storage, read> firstRanks: array<u32>;
var<storage, read_write> secondRanks: array<u32>;

@compute @workgroup_size(GROUP)
fn dropHidden(@builtin(global_invocation_id) id: vec3u) {
  let voxel = threadIndex(id);
  if (voxel >= params.count || firstRanks[voxel] == NONE || secondRanks[voxel] == NONE) { return; }
  if (firstValues[firstRanks[voxel]] <= secondValues[secondRanks[voxel]]) { secondRanks[voxel] = NONE; }
}
