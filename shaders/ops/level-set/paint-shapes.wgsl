// Colours the voxels of a level set whose surface is that of the shapes that were added to it.
#include "ops/level-set/shapes.wgsl"
#include "tree/tree.wgsl" as painted
#include "gpu/dispatch.wgsl"

struct Params {
  leafCount: u32,
  color: u32,
  scale: f32,
  // How much further than the surface the shapes may be.
  slack: i32,
}

var<uniform> params: Params;
var<storage, read> distances: array<f32>;
var<storage, read_write> colors: array<u32>;

@compute @workgroup_size(GROUP)
fn paintRows(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id) / 8u;
  if (leaf >= params.leafCount) { return; }
  let origin = paintedLeaves[leaf].origin;
  var isNear = false;
  for (var index = 0u; index < shapeList.count && !isNear; index++) { isNear = isNearShape(index, origin, origin + 7, shapeList.reach); }
  if (!isNear) { return; }
  for (var slot = id.x % 8u * 64u; slot < id.x % 8u * 64u + 64u; slot += 8u) {
    var row = rowToShapes(origin + childAt(slot, 3u));
    for (var z = 0u; z < 8u; z++) {
      let rank = paintedRankInLeaf(leaf, slot + z);
      if (rank != NONE && row[z] <= max(quantised(distances[rank], params.scale), 0) + params.slack) { colors[rank] = params.color; }
    }
  }
}
