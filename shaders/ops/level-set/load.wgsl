// Fills bricks from a level set, or unites one with what they hold. A thread takes a row.
#include "ops/level-set/bricks.wgsl"
#include "ops/level-set/source.wgsl" as source

struct Params {
  swaps: u32,
  unites: u32,
}

var<uniform> params: Params;

@compute @workgroup_size(GROUP)
fn loadRows(@builtin(global_invocation_id) id: vec3u) {
  let first = threadIndex(id) * 8u;
  if (isPastBricks(first)) { return; }
  var row = sourceRow(voxelAt(first));
  for (var z = 0u; z < 8u; z++) {
    var word = complemented(row[z], params.swaps);
    if (params.unites != 0u) { word = unitedWord(words[first + z], word, sourceUnits.width); }
    words[first + z] = word;
  }
}
