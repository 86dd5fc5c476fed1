#include "tree/nodes.wgsl"

struct TileEntry {
  tile: vec3i,
  firstLower: u32,
  lowerCount: u32,
  // The tile's index among the candidates, or NONE for room that no tile took.
  candidate: u32,
}
