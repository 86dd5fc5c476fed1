// Lists the leaves of a level set that pass into the result as they are: those that no brick replaces, and of which the
// including file's `fn isKept(origin: vec3i) -> bool` says so.
#include "gpu/dispatch.wgsl"
#include "tree/find.wgsl" as brick

struct Keeping {
  leafCount: u32,
}

var<uniform> keeping: Keeping;
// A copy of the level set's leaves.
var<storage, read_write> kept: array<Leaf>;

@compute @workgroup_size(GROUP)
fn keepLeaves(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id);
  if (leaf >= keeping.leafCount) { return; }
  let origin = kept[leaf].origin;
  if (brickFindLeaf(cellOf(origin)) == NONE && isKept(origin)) { return; }
  kept[leaf].slabs = array<Slab, 8>();
  kept[leaf].firstVoxel = NONE;
}
