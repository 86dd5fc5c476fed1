// Feeds the builder the band of every sphere, including the parts that lie deep in another.
#include "tree/build/mark.wgsl"
#include "ops/spheres/sphere.wgsl"
#include "tree/slabs.wgsl"

fn markSteps(row: Row, first: i32, last: i32) {
  if (first > last) { return; }
  for (var z = (row.voxel.z + first) & ~7; z <= row.voxel.z + last; z += 8) {
    let voxel = vec3i(row.voxel.xy, z);
    if (PASS != VOXEL_PASS) {
      markLeaf(cellOf(voxel));
      continue;
    }
    let leaf = markedFindLeaf(cellOf(voxel));
    let slot = slotOf(voxel, 3u);
    let start = z - row.voxel.z;
    if (leaf != NONE) { setMark(Mark(leaf * LEAF_WORDS + (slot >> 5u), rowBits(first - start, last - start) << (slot & 31u))); }
  }
}

// The first and last step whose square is below a limit. The estimate is at most one too wide at each end.
fn stepsWithin(row: Row, square: vec2u) -> vec2i {
  let steps = chordSteps(row, square);
  return steps + vec2i(i32(!less64(squareAt(row, steps.x), square)), -i32(!less64(squareAt(row, steps.y), square)));
}

fn visitRow(row: Row) {
  let outer = stepsWithin(row, spheres.outer);
  let inner = stepsWithin(row, spheres.inner);
  let isHollow = inner.x <= inner.y;
  markSteps(row, outer.x, select(outer.y, inner.x - 1, isHollow));
  if (isHollow) { markSteps(row, inner.y + 1, outer.y); }
}
