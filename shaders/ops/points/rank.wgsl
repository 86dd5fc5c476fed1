// Finds a point's voxel in a grid.
#include "gpu/dispatch.wgsl"
#include "ops/points/points.wgsl"
#include "tree/tree.wgsl" as grid

// NONE for a skipped record, and for a point whose voxel is not in the grid.
fn rankOfPoint(point: StoredPoint) -> u32 {
  if (isSkipped(point)) { return NONE; }
  return gridFindVoxel(voxelOf(point));
}
