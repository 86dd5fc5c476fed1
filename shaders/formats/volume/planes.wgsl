// What is in the slots that hold neither a child nor an active voxel, as planes of masks in one buffer. In each plane
// the words of the upper nodes come first, then those of the lower nodes, then those of the leaves.
#include "formats/volume/levels.wgsl"

// Where a plane begins, and how many words it has. It is zero from there on.
alias Plane = vec2u;

struct Planes {
  firstLower: u32,
  firstLeaf: u32,
  // The row of the first value that follows the active voxels'.
  firstRow: u32,
  // For each word, how many slots before it are in `tiles` or `others`.
  listed: vec2u,
  // The active tiles.
  tiles: vec2u,
  inside: vec2u,
  // Inactive, with a value of their own.
  others: vec2u,
}

var<uniform> planes: Planes;

fn wordOf(level: u32, node: u32, slot: u32) -> u32 {
  let first = select(select(0u, planes.firstLower, level == LOWER), planes.firstLeaf, level == LEAF);
  return first + node * maskWords(level) + (slot >> 5u);
}

struct WordPlace {
  level: u32,
  node: u32,
  // Within the node.
  word: u32,
}

fn placeOf(word: u32) -> WordPlace {
  let level = UPPER - u32(word >= planes.firstLower) - u32(word >= planes.firstLeaf);
  let within = word - wordOf(level, 0u, 0u);
  return WordPlace(level, within / maskWords(level), within % maskWords(level));
}
