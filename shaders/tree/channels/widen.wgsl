// A channel's values as float64.
#include "gpu/dispatch.wgsl"
#include "tree/channels/originals.wgsl"

struct Params {
  count: u32,
  hasOriginals: u32,
}

var<uniform> params: Params;
var<storage, read> values: array<u32>;
var<storage, read> originals: array<Float64>;
var<storage, read_write> result: array<Float64>;

@compute @workgroup_size(GROUP)
fn widenValues(@builtin(global_invocation_id) id: vec3u) {
  let at = threadIndex(id);
  if (at >= params.count) { return; }
  result[at] = widenedFloat(values[at]);
  if (params.hasOriginals != 0u) { result[at] = exactFloat(values[at], originals[at]); }
}
