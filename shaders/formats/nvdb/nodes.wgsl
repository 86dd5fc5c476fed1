// Writes a window of NanoVDB's upper, lower and leaf nodes, one thread for each 16 bytes (a "quad").
// The including file supplies what depends on the type of value:
//   fn leafStart(leaf: u32) -> u32                              the quads before a leaf, among the leaves
//   fn leafHolding(quad: u32) -> u32                            the leaf that has that quad
//   fn leafFlags(leaf: u32) -> u32
//   fn leafBody(leaf: u32, quad: u32) -> vec4u                  a leaf from byte 80 on
//   fn activeTiles(isUpper: bool, node: u32, word: u32) -> u32  a word of an internal node's value mask
//   fn nodeStats(isUpper: bool, node: u32, quad: u32) -> vec4u  what lies between its masks and its table
//   fn tilePair(isUpper: bool, node: u32, slot: u32, pair: u32) -> vec2u  eight bytes of an entry that has no child
#include "gpu/dispatch.wgsl"
#include "tree/tree.wgsl" as grid

// The pairs of words in an entry of a table.
override ENTRY_PAIRS: u32;
override STATS_QUADS: u32;
override THREAD_QUADS: u32;

const HAS_BOX = 2u;
const BOX_QUADS = 2u;
const LEAF_HEAD_QUADS = 5u;

// All in quads from the start of the grid, but for `destination`, which is where `first` goes in the window.
struct Span {
  first: u32,
  count: u32,
  destination: u32,
  upperStart: u32,
  lowerStart: u32,
  leafStart: u32,
}

var<uniform> onlySpan: Span;
var<private> span: Span;
// Where the grid's upper nodes, lower nodes and leaves begin, in buffers that a batch shares.
var<private> firstNodes = vec3u();
var<storage, read_write> window: array<vec4u>;

fn maskQuads(isUpper: bool) -> u32 {
  return select(LOWER_WORDS, UPPER_WORDS, isUpper) / 4u;
}

fn tableStart(isUpper: bool) -> u32 {
  return BOX_QUADS + 2u * maskQuads(isUpper) + STATS_QUADS;
}

fn nodeQuads(isUpper: bool) -> u32 {
  return tableStart(isUpper) + maskQuads(isUpper) * 64u * ENTRY_PAIRS;
}

fn childWord(isUpper: bool, node: u32, word: u32) -> ChildWord {
  if (isUpper) { return gridRoot.uppers[node].children[word]; }
  return gridLowers[node].children[word];
}

// A child's distance in bytes from its parent, or else the tile's value.
fn tablePair(isUpper: bool, node: u32, nodeStart: u32, word: ChildWord, pair: u32) -> vec2u {
  let child = childIndex(word, pair / ENTRY_PAIRS);
  if (child == NONE) { return tilePair(isUpper, node, pair / ENTRY_PAIRS, pair % ENTRY_PAIRS); }
  if (pair % ENTRY_PAIRS > 0u) { return vec2u(); }
  var childStart = span.lowerStart + child * nodeQuads(false);
  if (!isUpper) { childStart = span.leafStart + leafStart(child); }
  let distance = childStart - nodeStart;
  return vec2u(distance << 4u, distance >> 28u);
}

fn internalQuad(isUpper: bool, levelStart: u32, position: u32) -> vec4u {
  let number = (position - levelStart) / nodeQuads(isUpper);
  let node = number + select(firstNodes.y, firstNodes.x, isUpper);
  let nodeStart = levelStart + number * nodeQuads(isUpper);
  let quad = position - nodeStart;
  if (quad >= tableStart(isUpper)) {
    let pair = 2u * (quad - tableStart(isUpper));
    let word = childWord(isUpper, node, (pair / ENTRY_PAIRS) >> 5u);
    return vec4u(tablePair(isUpper, node, nodeStart, word, pair), tablePair(isUpper, node, nodeStart, word, pair + 1u));
  }
  let childMask = BOX_QUADS + maskQuads(isUpper);
  if (quad >= childMask + maskQuads(isUpper)) { return nodeStats(isUpper, node, quad - childMask - maskQuads(isUpper)); }
  if (quad >= childMask) {
    let word = (quad - childMask) * 4u;
    return vec4u(
      childWord(isUpper, node, word).x,
      childWord(isUpper, node, word + 1u).x,
      childWord(isUpper, node, word + 2u).x,
      childWord(isUpper, node, word + 3u).x,
    );
  }
  if (quad >= BOX_QUADS) {
    var tiles: vec4u;
    for (var lane = 0u; lane < 4u; lane++) { tiles[lane] = activeTiles(isUpper, node, (quad - BOX_QUADS) * 4u + lane); }
    return tiles;
  }
  var low: vec3i;
  var high: vec3i;
  if (isUpper) {
    low = gridRoot.uppers[node].boxMin;
    high = gridRoot.uppers[node].boxMax;
  } else {
    low = gridLowers[node].boxMin;
    high = gridLowers[node].boxMax;
  }
  return select(vec4u(vec4i(low, high.x)), vec4u(vec2u(high.yz), select(0u, HAS_BOX, all(low <= high)), 0u), quad == 1u);
}

fn leafQuad(position: u32) -> vec4u {
  let number = leafHolding(position - span.leafStart);
  let leaf = number + firstNodes.z;
  let quad = position - span.leafStart - leafStart(number);
  if (quad >= LEAF_HEAD_QUADS) { return leafBody(leaf, quad - LEAF_HEAD_QUADS); }
  if (quad > 0u) { return vec4u(gridLeaves[leaf].slabs[quad * 2u - 2u], gridLeaves[leaf].slabs[quad * 2u - 1u]); }
  let extent = gridLeaves[leaf].extent;
  let size = vec3u(extentMax(extent) - extentMin(extent));
  let sizeAndFlags = size.x | (size.y << 8u) | (size.z << 16u) | (leafFlags(leaf) << 24u);
  return vec4u(vec3u(gridLeaves[leaf].origin + extentMin(extent)), sizeAndFlags);
}

fn writeQuad(index: u32) {
  let position = span.first + index;
  var quad: vec4u;
  if (position >= span.leafStart) {
    quad = leafQuad(position);
  } else if (position >= span.lowerStart) {
    quad = internalQuad(false, span.lowerStart, position);
  } else {
    quad = internalQuad(true, span.upperStart, position);
  }
  window[span.destination + index] = quad;
}

@compute @workgroup_size(GROUP)
fn writeNodes(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  span = onlySpan;
  let first = groupIndex(group) * GROUP * THREAD_QUADS;
  let end = min(first + GROUP * THREAD_QUADS, span.count);
  for (var index = first + lane; index < end; index += GROUP) { writeQuad(index); }
}
