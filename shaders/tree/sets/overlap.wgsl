// Keeps the voxels that are, or are not, in another tree.
#include "tree/sets/filter.wgsl"
#include "tree/tree.wgsl" as other

struct Params {
  // From the other tree's cells to the source's.
  offset: vec3i,
  subtracts: u32,
}

var<uniform> params: Params;

fn keptVoxels(leaf: u32, x: u32) -> Slab {
  let slab = otherSlab(otherFindLeaf(cellOf(sourceLeaves[leaf].origin) - params.offset), x);
  return select(slab, ~slab, params.subtracts != 0u);
}
