#include "tree/channels/histogram.wgsl"
#include "tree/tree.wgsl" as grid

fn binOf(leaf: u32) -> u32 {
  return gridVoxelCount(leaf) - 1u;
}
