// Removes voxels. The including file defines `fn keptVoxels(leaf: u32, x: u32) -> Slab` over the source's leaves.
#include "gpu/dispatch.wgsl"
#include "tree/tree.wgsl" as source

struct Filtering {
  leafCount: u32,
}

var<uniform> filtering: Filtering;
var<storage, read_write> kept: array<Leaf>;

@compute @workgroup_size(GROUP)
fn filterSlabs(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id) / 8u;
  let x = id.x % 8u;
  if (leaf >= filtering.leafCount) { return; }
  var slab = sourceLeaves[leaf].slabs[x];
  if (!isZero64(slab)) { slab &= keptVoxels(leaf, x); }
  kept[leaf].slabs[x] = slab;
  if (x == 0u) { kept[leaf].origin = sourceLeaves[leaf].origin; }
}
