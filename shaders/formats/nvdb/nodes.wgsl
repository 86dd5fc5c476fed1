// Writes a window of NanoVDB's upper, lower and leaf nodes, one thread for each 16 bytes (a "quad").
// The including file supplies what depends on the type of value:
//   fn leafBody(leaf: u32, quad: u32) -> vec4u                  a leaf from byte 80 on
//   fn leafFlags() -> u32                                       besides HAS_BOX
//   fn nodeStats(isUpper: bool, node: u32, quad: u32) -> vec4u  the 32 bytes before an internal node's table
//   fn tileValue(isUpper: bool, node: u32, slot: u32) -> vec4u  a table entry that has no child
#include "gpu/dispatch.wgsl"
#include "tree/tree.wgsl" as grid

override LEAF_QUADS: u32;
override ENTRIES_PER_QUAD: u32;
override THREAD_QUADS: u32;

const HAS_BOX = 2u;
const BOX_QUADS = 2u;
const STATS_QUADS = 2u;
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

var<uniform> span: Span;
var<storage, read_write> window: array<vec4u>;

fn maskQuads(isUpper: bool) -> u32 {
  return select(LOWER_WORDS, UPPER_WORDS, isUpper) / 4u;
}

fn tableStart(isUpper: bool) -> u32 {
  return BOX_QUADS + 2u * maskQuads(isUpper) + STATS_QUADS;
}

fn nodeQuads(isUpper: bool) -> u32 {
  return tableStart(isUpper) + maskQuads(isUpper) * 128u / ENTRIES_PER_QUAD;
}

fn childWord(isUpper: bool, node: u32, word: u32) -> ChildWord {
  if (isUpper) { return gridRoot.uppers[node].children[word]; }
  return gridLowers[node].children[word];
}

// A child's distance in bytes from its parent, or else the tile's value.
fn tableEntry(isUpper: bool, node: u32, nodeStart: u32, word: ChildWord, slot: u32) -> vec4u {
  let child = childIndex(word, slot);
  if (child == NONE) { return tileValue(isUpper, node, slot); }
  let distance = select(span.leafStart + child * LEAF_QUADS, span.lowerStart + child * nodeQuads(false), isUpper) - nodeStart;
  return vec4u(distance << 4u, distance >> 28u, 0u, 0u);
}

fn internalQuad(isUpper: bool, levelStart: u32, position: u32) -> vec4u {
  let node = (position - levelStart) / nodeQuads(isUpper);
  let nodeStart = levelStart + node * nodeQuads(isUpper);
  let quad = position - nodeStart;
  if (quad >= tableStart(isUpper)) {
    let slot = (quad - tableStart(isUpper)) * ENTRIES_PER_QUAD;
    let word = childWord(isUpper, node, slot >> 5u);
    let entry = tableEntry(isUpper, node, nodeStart, word, slot);
    if (ENTRIES_PER_QUAD == 1u) { return entry; }
    return vec4u(entry.xy, tableEntry(isUpper, node, nodeStart, word, slot + 1u).xy);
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
  // The value mask: no tile is active.
  if (quad >= BOX_QUADS) { return vec4u(); }
  var low: vec3i;
  var high: vec3i;
  if (isUpper) {
    low = gridRoot.uppers[node].boxMin;
    high = gridRoot.uppers[node].boxMax;
  } else {
    low = gridLowers[node].boxMin;
    high = gridLowers[node].boxMax;
  }
  return select(vec4u(vec4i(low, high.x)), vec4u(vec2u(high.yz), HAS_BOX, 0u), quad == 1u);
}

fn leafQuad(position: u32) -> vec4u {
  let leaf = (position - span.leafStart) / LEAF_QUADS;
  let quad = position - span.leafStart - leaf * LEAF_QUADS;
  if (quad >= LEAF_HEAD_QUADS) { return leafBody(leaf, quad - LEAF_HEAD_QUADS); }
  if (quad > 0u) { return vec4u(gridLeaves[leaf].slabs[quad * 2u - 2u], gridLeaves[leaf].slabs[quad * 2u - 1u]); }
  let extent = gridLeaves[leaf].extent;
  let size = vec3u(extentMax(extent) - extentMin(extent));
  let sizeAndFlags = size.x | (size.y << 8u) | (size.z << 16u) | ((HAS_BOX | leafFlags()) << 24u);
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
  let first = groupIndex(group) * GROUP * THREAD_QUADS;
  let end = min(first + GROUP * THREAD_QUADS, span.count);
  for (var index = first + lane; index < end; index += GROUP) { writeQuad(index); }
}
