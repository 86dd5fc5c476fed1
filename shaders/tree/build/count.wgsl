// Counts the marked leaves of each candidate lower node, and reports how many lower nodes each tile has.
#include "gpu/dispatch.wgsl"
#include "tree/nodes.wgsl"
#include "tree/build/tally-add.wgsl"

struct Params {
  candidateCount: u32,
}

var<uniform> params: Params;
var<storage, read> marks: array<vec4u>;
var<storage, read> candidates: array<vec4i>;

@compute @workgroup_size(GROUP)
fn countLeaves(@builtin(global_invocation_id) id: vec3u) {
  let candidate = threadIndex(id);
  if (candidate >= params.candidateCount) { return; }
  var counts = vec4u();
  for (var i = 0u; i < LOWER_WORDS / 4u; i++) {
    counts += countOneBits(marks[candidate * (LOWER_WORDS / 4u) + i]);
  }
  let leaves = dot(counts, vec4u(1u));
  if (leaves == 0u) { return; }
  tallyAdd(candidate, params.candidateCount, vec2u(1u, leaves));
  atomicAdd(&tally[reportWord(u32(candidates[candidate].w), params.candidateCount)], 1u);
}
