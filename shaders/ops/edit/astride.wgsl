// Keeps the tiles that a polygon may take only part of. It goes by their corners, between which all else is shown.
#include "ops/edit/outline.wgsl"
#include "ops/edit/entries.wgsl"

// A tile that is shown higher than this is split without a look at its rows.
const MOST_ROWS = 1024u;
// The ways for a position to lie outside, as bits: behind the camera, and then past the section or a side of the box.
const BEHIND = 1u;

fn isNegative(number: vec2u) -> bool {
  return i32(number.y) < 0;
}

fn clamped(number: vec2u, most: vec2u) -> vec2u {
  return select(select(most, number, less64(number, most)), vec2u(), isNegative(number));
}

fn isKept(lowest: vec3i) -> bool {
  let low = frameBox(mapping, lowest).low;
  let high = frameBox(mapping, lowest + i32((1u << entries.spanBits) - 1u)).high;
  var anyOutside = 0u;
  var allOutside = ~0u;
  var first = vec2u(CELLS);
  var last = vec2u();
  for (var corner = 0u; corner < 8u; corner++) {
    let voxel = select(low, high, childAt(corner, 1u) == vec3i(1));
    let depth = evaluate(params.depth, voxel);
    let across = evaluate(params.across, voxel);
    let up = evaluate(params.up, voxel);
    let isBehind = isNegative(depth) || isZero64(depth);
    let outside = u32(isBehind) | (u32(isNegative(evaluate(params.side, voxel))) << 1u) |
      (u32(isNegative(across)) << 2u) | (u32(!isNegative(subtract64(across, depth))) << 3u) |
      (u32(isNegative(up)) << 4u) | (u32(!isNegative(subtract64(up, depth))) << 5u);
    anyOutside |= outside;
    allOutside &= outside;
    if (isBehind) { continue; }
    let cell = outlineCell(clamped(across, depth), clamped(up, depth), depth);
    first = min(first, cell);
    last = max(last, cell);
  }
  if (allOutside != 0u) { return false; }
  if ((anyOutside & BEHIND) != 0u || last.y - first.y > MOST_ROWS) { return true; }

  // A cell is rounded, so one between the corners may come out just past theirs.
  first = max(first, vec2u(1u)) - 1u;
  last = min(last + 1u, vec2u(CELLS - 1u));
  let isInside = anyOutside == 0u && crossingsUpTo(first.x, first.y) % 2u == 1u;
  for (var row = first.y; row <= last.y; row++) {
    let crossings = crossingsUpTo(first.x, row);
    if ((crossings % 2u == 1u) != isInside || crossingsUpTo(last.x, row) != crossings) { return true; }
  }
  return false;
}
