// Sets a bit, by rank, for each value that is large enough.
#include "gpu/dispatch.wgsl"

struct Params {
  count: u32,
  least: u32,
}

var<uniform> params: Params;
var<storage, read> values: array<u32>;
var<storage, read_write> mask: array<u32>;

@compute @workgroup_size(GROUP)
fn markLargeEnough(@builtin(global_invocation_id) id: vec3u) {
  let first = threadIndex(id) * 32u;
  if (first >= params.count) { return; }
  var bits = 0u;
  for (var i = 0u; i < min(32u, params.count - first); i++) { bits |= u32(values[first + i] >= params.least) << i; }
  mask[first / 32u] = bits;
}
