// Finds the voxels around one, for interpolation. Most lie in the same leaf, which saves the search from the root.
#include "tree/tree.wgsl" as tree

fn leafNear(voxel: vec3i, known: vec3i, knownLeaf: u32) -> u32 {
  if (all(cellOf(voxel) == cellOf(known))) { return knownLeaf; }
  return treeFindLeaf(cellOf(voxel));
}

struct Corner {
  voxel: vec3i,
  weight: f32,
}

// One of the eight voxels that blend at a place, which is given from the low corner of `voxel`.
fn cornerOf(voxel: vec3i, place: vec3f, corner: u32) -> Corner {
  let low = floor(place - 0.5);
  let share = place - 0.5 - low;
  let side = childAt(corner, 1u);
  let weights = select(1.0 - share, share, side == vec3i(1));
  return Corner(voxel + vec3i(low) + side, weights.x * weights.y * weights.z);
}

fn rankNear(voxel: vec3i, known: vec3i, knownLeaf: u32) -> u32 {
  return treeRankInLeaf(leafNear(voxel, known, knownLeaf), slotOf(voxel, 3u));
}
