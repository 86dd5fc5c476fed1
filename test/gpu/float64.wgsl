#include "gpu/dispatch.wgsl"
#include "gpu/float64.wgsl"

struct Params {
  count: u32,
}

var<uniform> params: Params;
var<storage, read> pairs: array<vec4u>;
var<storage, read_write> results: array<Float64>;

@compute @workgroup_size(GROUP)
fn evaluate(@builtin(global_invocation_id) id: vec3u) {
  let i = threadIndex(id);
  if (i >= params.count) { return; }
  let a = pairs[i].xy;
  let b = pairs[i].zw;
  results[i * 5u] = addFloat64(a, b);
  results[i * 5u + 1u] = multiplyFloat64(a, b);
  results[i * 5u + 2u] = float64FromFloat32Bits(float64ToFloat32Bits(a));
  results[i * 5u + 3u] = float64FromInt(floorFloat64(a, 0));
  results[i * 5u + 4u] = float64FromInt(i32(b.x));
}
