// Marks the leaves within a box of offsets of a tree's voxels.
#include "tree/build/mark.wgsl"

struct Params {
  low: vec3i,
  leafCount: u32,
  high: vec3i,
}

var<uniform> params: Params;
var<storage, read> leaves: array<Leaf>;

@compute @workgroup_size(GROUP)
fn markNear(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id);
  if (leaf >= params.leafCount) { return; }
  let first = cellOf(leaves[leaf].origin + extentMin(leaves[leaf].extent) + params.low);
  let last = cellOf(leaves[leaf].origin + extentMax(leaves[leaf].extent) + params.high);
  for (var x = first.x; x <= last.x; x++) {
    for (var y = first.y; y <= last.y; y++) {
      for (var z = first.z; z <= last.z; z++) { markLeaf(vec3i(x, y, z)); }
    }
  }
}
