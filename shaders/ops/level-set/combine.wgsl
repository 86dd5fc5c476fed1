// A boolean of two level sets computes only where both have leaves. Any other leaf stays or goes whole.
#include "ops/level-set/keep.wgsl"
#include "tree/build/mark.wgsl"
#include "tree/closed-band.wgsl" as other

struct Params {
  keepsInside: u32,
}

var<uniform> params: Params;
var<storage, read> leaves: array<Leaf>;

// With the leaves beside them, whose distances the solver reads.
@compute @workgroup_size(GROUP)
fn markShared(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id);
  if (leaf >= keeping.leafCount) { return; }
  let cell = cellOf(leaves[leaf].origin);
  if (otherFindLeaf(cell) == NONE) { return; }
  markLeaf(cell);
  for (var face = 0u; face < 6u; face++) { markLeaf(cell + childAt(1u << (face / 2u), 1u) * select(-1, 1, face % 2u == 0u)); }
}

fn isKept(origin: vec3i) -> bool {
  return otherGapIsInside(NONE, origin) == (params.keepsInside != 0u);
}
