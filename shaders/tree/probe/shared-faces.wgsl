// Bins each slab of each leaf by how many of its voxels' faces towards rising x, y and z meet another voxel.
#include "tree/channels/histogram.wgsl"
#include "tree/tree.wgsl" as grid

fn binOf(item: u32) -> u32 {
  let leaf = item >> 3u;
  let x = item & 7u;
  let own = gridSlab(leaf, x);
  let cell = cellOf(gridLeaves[leaf].origin);
  var nextX = leaf;
  if (x == 7u) { nextX = gridFindLeaf(cell + vec3i(1, 0, 0)); }
  let nextY = gridSlab(gridFindLeaf(cell + vec3i(0, 1, 0)), x);
  let nextZ = gridSlab(gridFindLeaf(cell + vec3i(0, 0, 1)), x);
  let alongX = gridSlab(nextX, (x + 1u) & 7u);
  let alongY = (own >> vec2u(8u)) | (vec2u(own.y, nextY.x) << vec2u(24u));
  let alongZ = ((own >> vec2u(1u)) & vec2u(0x7f7f7f7fu)) | ((nextZ << vec2u(7u)) & vec2u(0x80808080u));
  return popcount64(own & alongX) + popcount64(own & alongY) + popcount64(own & alongZ);
}
