// The nodes of a grid with no statistics and a background of zero. The including file supplies `leafBody`.
#include "formats/nvdb/nodes.wgsl"

fn leafFlags() -> u32 {
  return 0u;
}

fn nodeStats(isUpper: bool, node: u32, quad: u32) -> vec4u {
  return vec4u();
}

fn tileValue(isUpper: bool, node: u32, slot: u32) -> vec4u {
  return vec4u();
}
