#include "gpu/dispatch.wgsl"

struct Params {
  count: u32,
  color: u32,
}

var<uniform> params: Params;
var<storage, read_write> colors: array<u32>;

@compute @workgroup_size(GROUP)
fn fillColors(@builtin(global_invocation_id) id: vec3u) {
  if (threadIndex(id) < params.count) { colors[threadIndex(id)] = params.color; }
}
