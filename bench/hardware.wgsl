#include "gpu/dispatch.wgsl"

var<storage, read> source: array<vec4u>;
var<storage, read_write> copied: array<vec4u>;

@compute @workgroup_size(GROUP)
fn copy(@builtin(global_invocation_id) id: vec3u) {
  copied[threadIndex(id)] = source[threadIndex(id)];
}

// Arithmetic only, so its time follows the GPU's clock.
@compute @workgroup_size(GROUP)
fn spin(@builtin(global_invocation_id) id: vec3u) {
  var state = threadIndex(id);
  for (var i = 0u; i < 16384u; i++) { state = (state ^ (state >> 15u)) * 0x735a2d97u + i; }
  if (state == 0u) { copied[0] = vec4u(1u); }
}
