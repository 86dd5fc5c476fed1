// Makes every lower node in a box a candidate.
#include "tree/build/candidates.wgsl"

struct Params {
  // In lower nodes.
  boxMin: vec3i,
  tileCount: u32,
  boxMax: vec3i,
}

var<uniform> params: Params;

// The part of the box in a tile.
struct Part {
  first: vec3i,
  size: vec3i,
}

fn partIn(tile: vec3i) -> Part {
  let first = max(params.boxMin, tile * 32);
  return Part(first, min(params.boxMax, tile * 32 + 31) - first + 1);
}

fn tileEntry(index: u32) -> TileEntry {
  let firstTile = params.boxMin >> vec3u(5u);
  let across = vec3u((params.boxMax >> vec3u(5u)) - firstTile + 1);
  let tile = firstTile + vec3i(vec3u(index / (across.y * across.z), index / across.z, index) % across);
  let part = partIn(tile);
  let whole = params.boxMax - params.boxMin + 1;
  let before = dot(part.first - params.boxMin, vec3i(whole.y * whole.z, part.size.x * whole.z, part.size.x * part.size.y));
  return TileEntry(tile, u32(before), 0u, 0u);
}

@compute @workgroup_size(GROUP)
fn listBox(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  if (groupIndex(group) == 0u) { hashTiles(params.tileCount, lane); }
  let index = groupIndex(group) * GROUP + lane;
  if (index >= params.tileCount * UPPER_WORDS) { return; }
  let entry = tileEntry(index / UPPER_WORDS);
  let part = partIn(entry.tile);
  let row = (entry.tile * 32 + childAt(index * 32u, 5u) - part.first).xy;
  let inside = all(row >= vec2i(0)) && all(row < part.size.xy);
  let bits = select(0u, (0xffffffffu >> u32(32 - part.size.z)) << u32(part.first.z & 31), inside);
  listWord(index, entry.tile, ChildWord(bits, entry.firstLower + u32((row.x * part.size.y + row.y) * part.size.z)));
}
