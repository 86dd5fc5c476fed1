// The values of a level set in a box, with z varying fastest.
#include "gpu/dispatch.wgsl"
#include "tree/closed-band.wgsl" as field

struct DenseBox {
  corner: vec3i,
  size: vec3u,
}

var<uniform> box: DenseBox;
var<storage, read_write> result: array<f32>;

@compute @workgroup_size(GROUP)
fn sampleBox(@builtin(global_invocation_id) id: vec3u) {
  let element = threadIndex(id);
  let row = element / box.size.z;
  let offset = vec3u(row / box.size.y, row % box.size.y, element % box.size.z);
  if (offset.x < box.size.x) { result[element] = fieldValueAt(box.corner + vec3i(offset)); }
}
