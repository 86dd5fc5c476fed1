// Feeds the builder with every voxel of a list of boxes. A workgroup takes a box, and its threads take rows.
#include "tree/build/mark.wgsl"

struct Params {
  count: u32,
}

var<uniform> params: Params;
// The first and the last corner of each.
var<storage, read> corners: array<vec4i>;

@compute @workgroup_size(GROUP)
fn markBoxes(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let box = groupIndex(group);
  if (box >= params.count) { return; }
  let first = corners[2u * box].xyz;
  let size = vec3u(corners[2u * box + 1u].xyz - first + 1);
  for (var row = lane; row < size.x * size.y; row += GROUP) {
    for (var z = 0u; z < size.z; z++) { markVoxel(first + vec3i(vec3u(row / size.y, row % size.y, z))); }
  }
}
