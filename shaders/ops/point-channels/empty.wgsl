// Whether any voxel holds no point.
#include "gpu/dispatch.wgsl"

struct Params {
  count: u32,
}

var<uniform> params: Params;
var<storage, read> counts: array<u32>;
var<storage, read_write> found: atomic<u32>;

@compute @workgroup_size(GROUP)
fn findEmpty(@builtin(global_invocation_id) id: vec3u) {
  let rank = threadIndex(id);
  if (rank < params.count && counts[rank] == 0u) { atomicStore(&found, 1u); }
}
