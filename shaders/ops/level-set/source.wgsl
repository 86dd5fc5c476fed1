// A level set in fixed point. Include it "as" a name; `bindLevelSet` supplies the resources.
#include "ops/level-set/distance.wgsl"
#include "ops/level-set/units.wgsl"
#include "tree/closed-band.wgsl" as $

var<uniform> $Units: Units;

fn $WordOfRank(rank: u32) -> i32 {
  let distance = quantised($Values[rank], $Units.scale);
  return select(wordOf(farOn(distance < 0), false), wordOf(distance, true), abs(distance) < $Units.width);
}

// The words of the 8 voxels along z from the first of a leaf's row. A gap is on the side of the voxel before it.
fn $Row(first: vec3i) -> array<i32, 8> {
  let leaf = $FindLeaf(cellOf(first));
  let slot = slotOf(first, 3u);
  let voxels = $VoxelWord(leaf, slot);
  var isInside = false;
  if (childIndex(voxels, slot) == NONE) { isInside = $GapIsInside(leaf, first); }
  var row: array<i32, 8>;
  for (var z = 0u; z < 8u; z++) {
    let rank = childIndex(voxels, slot + z);
    row[z] = wordOf(farOn(isInside), false);
    if (rank != NONE) { row[z] = $WordOfRank(rank); }
    isInside = row[z] < 0;
  }
  return row;
}

// The distance between a voxel and the seven after it, or FAR if the nearest of them is not in the band.
fn $Between(voxel: vec3i, shares: vec3i) -> i32 {
  let nearest = voxel + (shares >> vec3u(DISTANCE_BITS - 1u));
  let leaf = $FindLeaf(cellOf(nearest));
  let nearestRank = $RankInLeaf(leaf, slotOf(nearest, 3u));
  if (nearestRank == NONE) { return farOn($GapIsInside(leaf, nearest)); }
  let fallback = select($Units.width, -$Units.width, $WordOfRank(nearestRank) < 0);
  var corners: array<i32, 8>;
  for (var corner = 0u; corner < 8u; corner++) {
    let at = voxel + childAt(corner, 1u);
    var holder = leaf;
    if (any(cellOf(at) != cellOf(nearest))) { holder = $FindLeaf(cellOf(at)); }
    let rank = $RankInLeaf(holder, slotOf(at, 3u));
    corners[corner] = fallback;
    if (rank != NONE) { corners[corner] = clamp(distanceOf($WordOfRank(rank)), -$Units.width, $Units.width); }
  }
  return trilinear(corners, shares);
}
