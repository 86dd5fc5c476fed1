#include "tree/sets/filter.wgsl"
#include "tree/slabs.wgsl"

struct Params {
  boxMin: vec3i,
  boxMax: vec3i,
}

var<uniform> params: Params;

fn keptVoxels(leaf: u32, x: u32) -> Slab {
  let origin = sourceLeaves[leaf].origin;
  if (any(params.boxMax < origin) || any(params.boxMin > origin + 7)) { return Slab(); }
  let first = max(params.boxMin, origin) - origin;
  let last = min(params.boxMax, origin + 7) - origin;
  return select(Slab(), slabRectangle(first.yz, last.yz), i32(x) >= first.x && i32(x) <= last.x);
}
