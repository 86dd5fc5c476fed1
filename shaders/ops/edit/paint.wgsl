// Gives each voxel the colour of the last stroke that adds or paints it.
#include "gpu/dispatch.wgsl"
#include "ops/edit/strokes.wgsl"
#include "tree/tree.wgsl" as painted

struct Params {
  leafCount: u32,
}

var<uniform> params: Params;
var<storage, read_write> colors: array<u32>;

@compute @workgroup_size(GROUP)
fn paintSlabs(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id) / 8u;
  let x = id.x % 8u;
  if (leaf >= params.leafCount) { return; }
  let origin = paintedLeaves[leaf].origin;
  let near = entriesNear(origin);
  var left = paintedLeaves[leaf].slabs[x];
  for (var entry = near.y; entry > near.x && !isZero64(left); entry--) {
    let run = entries[entry - 1u].y;
    let covered = coveredBy(run, ADD | PAINT, origin, x, left);
    left &= ~covered;
    for (var side = 0u; side < 2u; side++) {
      for (var bits = covered[side]; bits != 0u; bits &= bits - 1u) {
        colors[paintedRankInLeaf(leaf, x * 64u + side * 32u + firstTrailingBit(bits))] = brushes[runs[run].brush].color;
      }
    }
  }
}
