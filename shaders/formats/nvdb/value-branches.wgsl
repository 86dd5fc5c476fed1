// The upper and lower nodes of a grid that has values.
#include "formats/nvdb/nodes.wgsl"
#include "formats/nvdb/slot-values.wgsl"

var<storage, read> summaries: array<Summary>;

fn nodeStats(isUpper: bool, node: u32, quad: u32) -> vec4u {
  return statsQuad(summaries[node + select(starts.firstLower, 0u, isUpper)], false, quad);
}

fn activeTiles(isUpper: bool, node: u32, word: u32) -> u32 {
  if (!HAS_PLANES) { return 0u; }
  return planeWord(planes.tiles, wordOf(select(LOWER, UPPER, isUpper), node, 32u * word));
}

fn tilePair(isUpper: bool, node: u32, slot: u32, pair: u32) -> vec2u {
  let level = select(LOWER, UPPER, isUpper);
  var words = vec2u(narrowed(slotWord(level, node, slot, 2u * pair)), 0u);
  if (2u * pair + 1u < valueWords()) { words.y = slotWord(level, node, slot, 2u * pair + 1u); }
  return words;
}

// A leaf without active voxels exists only for what the planes say of it.
fn boxFlag(leaf: u32) -> u32 {
  return select(0u, HAS_BOX, !HAS_PLANES || gridVoxelCount(leaf) > 0u);
}
