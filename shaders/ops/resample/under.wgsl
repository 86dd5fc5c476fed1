// Keeps the voxels whose centres lie in a voxel of another lattice.
#include "tree/affine-map.wgsl"
#include "tree/channels/find-near.wgsl" as other
#include "tree/sets/filter.wgsl"

var<uniform> toOther: AffineMap;

fn keptVoxels(leaf: u32, x: u32) -> Slab {
  var kept = Slab();
  for (var bit = 0u; bit < 64u; bit++) {
    let voxel = sourceLeaves[leaf].origin + childAt(x * 64u + bit, 3u);
    kept |= shiftLeft64(vec2u(u32(otherFindNear(mapAffine(toOther, voxel).whole) != NONE), 0u), bit);
  }
  return kept;
}
