// Look-ups for a thread whose voxels mostly share a leaf. Include it "as" a name; `Tree.bind(name)` supplies the buffers.
#include "tree/tree.wgsl" as $

// No cell is this far out.
var<private> $LastCell = vec3i(0x7fffffff);
var<private> $LastLeaf: u32;

fn $FindNear(voxel: vec3i) -> u32 {
  let cell = cellOf(voxel);
  if (any(cell != $LastCell)) {
    $LastCell = cell;
    $LastLeaf = $FindLeaf(cell);
  }
  if ($LastLeaf == NONE) { return NONE; }
  return $RankInLeaf($LastLeaf, slotOf(voxel, 3u));
}
