// Multiplies distances.
#include "gpu/dispatch.wgsl"

struct Params {
  count: u32,
  factor: f32,
}

var<uniform> params: Params;
var<storage, read> values: array<f32>;
var<storage, read_write> result: array<f32>;

@compute @workgroup_size(GROUP)
fn scaleValues(@builtin(global_invocation_id) id: vec3u) {
  let at = threadIndex(id);
  if (at < params.count) { result[at] = values[at] * params.factor; }
}
