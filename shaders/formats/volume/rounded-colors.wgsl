// Rounds float colours to sRGB bytes.
#include "gpu/dispatch.wgsl"

struct Params {
  rows: u32,
  components: u32,
  isLinear: u32,
}

var<uniform> params: Params;
var<storage, read> floats: array<f32>;
var<storage, read_write> result: array<u32>;

@compute @workgroup_size(GROUP)
fn roundColors(@builtin(global_invocation_id) id: vec3u) {
  let row = threadIndex(id);
  if (row >= params.rows) { return; }
  let first = row * params.components;
  var color = saturate(vec3f(floats[first], floats[first + 1u], floats[first + 2u]));
  if (params.isLinear != 0u) {
    let curved = 1.055 * pow(max(color, vec3f(0.003)), vec3f(1.0 / 2.4)) - 0.055;
    color = select(curved, 12.92 * color, color <= vec3f(0.0031308));
  }
  result[row] = pack4x8unorm(vec4f(color, select(1.0, floats[first + params.components - 1u], params.components == 4u)));
}
