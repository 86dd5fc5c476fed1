// Index and mask grids. A mask leaf has padding where an index leaf has its ranks.
#include "formats/nvdb/no-values.wgsl"

override HAS_INDICES: bool;

fn leafBody(leaf: u32, quad: u32) -> vec4u {
  if (!HAS_INDICES) { return vec4u(); }
  // Index 0 is the background.
  let firstIndex = add64(vec2u(gridLeaves[leaf].firstVoxel, gridLeaves[leaf].firstVoxelHigh), vec2u(1u, 0u));
  return vec4u(firstIndex, gridLeaves[leaf].slabRanks);
}
