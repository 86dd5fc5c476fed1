// Puts a mesh's vertices on the lattice.
#include "gpu/dispatch.wgsl"
#include "ops/mesh/position.wgsl"

struct Params {
  base: vec3i,
}

var<uniform> params: Params;
var<storage, read_write> vertices: array<i32>;

@compute @workgroup_size(GROUP)
fn placeVertices(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index >= chunk.count) { return; }
  let position = positionFrom(params.base, loadPoint(index));
  let first = (chunk.firstRecord + index) * 3u;
  vertices[first] = position.x;
  vertices[first + 1u] = position.y;
  vertices[first + 2u] = position.z;
}
