// The nodes of a grid with no statistics, no tiles and a background of zero. The including file supplies `leafBody`.
#include "formats/nvdb/fixed-leaves.wgsl"
#include "formats/nvdb/nodes.wgsl"

fn leafFlags(leaf: u32) -> u32 {
  return HAS_BOX;
}

fn nodeStats(isUpper: bool, node: u32, quad: u32) -> vec4u {
  return vec4u();
}

fn activeTiles(isUpper: bool, node: u32, word: u32) -> u32 {
  return 0u;
}

fn tilePair(isUpper: bool, node: u32, slot: u32, pair: u32) -> vec2u {
  return vec2u();
}
