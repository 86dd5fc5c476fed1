// Picks the voxels whose centres a camera shows inside a polygon.
#include "ops/edit/outline.wgsl"
#include "ops/edit/picked.wgsl"

fn isPicked(voxel: vec3i) -> bool {
  let depth = evaluate(params.depth, voxel);
  let across = evaluate(params.across, voxel);
  // Negative numbers compare as large ones.
  if (i32(depth.y) < 0 || !less64(across, depth)) { return false; }
  let up = evaluate(params.up, voxel);
  if (!less64(up, depth) || i32(evaluate(params.side, voxel).y) < 0) { return false; }
  let cell = outlineCell(across, up, depth);
  return crossingsUpTo(cell.x, cell.y) % 2u == 1u;
}
