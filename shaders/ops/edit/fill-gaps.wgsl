// A painted voxel has a colour, and so have all its points.
#include "gpu/dispatch.wgsl"

struct Params {
  count: u32,
}

var<uniform> params: Params;
// Zero where nothing was painted.
var<storage, read> paint: array<u32>;
var<storage, read> before: array<u32>;
var<storage, read> whole: array<u32>;
var<storage, read_write> result: array<u32>;

@compute @workgroup_size(GROUP)
fn fillGaps(@builtin(global_invocation_id) id: vec3u) {
  let rank = threadIndex(id);
  if (rank < params.count) { result[rank] = select(before[rank], whole[rank], paint[rank] != 0u); }
}
