// Feeds the builder with the frame's voxels, within a box, that the source's overlap.
#include "tree/build/mark.wgsl"
#include "ops/edit/mapping.wgsl"
#include "tree/tree.wgsl" as source

struct Params {
  boxMin: vec3i,
  leafCount: u32,
  boxMax: vec3i,
}

var<uniform> params: Params;
var<uniform> mapping: Mapping;

@compute @workgroup_size(GROUP)
fn markOverlapped(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id) / 16u;
  let word = id.x % 16u;
  if (leaf >= params.leafCount) { return; }
  for (var bits = sourceLeaves[leaf].slabs[word / 2u][word % 2u]; bits != 0u; bits &= bits - 1u) {
    let box = frameBox(mapping, sourceLeaves[leaf].origin + childAt(word * 32u + firstTrailingBit(bits), 3u));
    let low = max(box.low, params.boxMin);
    let high = min(box.high, params.boxMax);
    for (var x = low.x; x <= high.x; x++) {
      for (var y = low.y; y <= high.y; y++) {
        for (var z = low.z; z <= high.z; z++) { markVoxel(vec3i(x, y, z)); }
      }
    }
  }
}
