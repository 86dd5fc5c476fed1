// Keeps the voxels that no stroke erases, even if a later one adds them again.
#include "ops/edit/strokes.wgsl"
#include "tree/sets/filter.wgsl"

fn keptVoxels(leaf: u32, x: u32) -> Slab {
  let origin = sourceLeaves[leaf].origin;
  let near = entriesNear(origin);
  var left = sourceLeaves[leaf].slabs[x];
  for (var entry = near.x; entry < near.y && !isZero64(left); entry++) {
    left &= ~coveredBy(entries[entry].y, ERASE, origin, x, left);
  }
  return left;
}
