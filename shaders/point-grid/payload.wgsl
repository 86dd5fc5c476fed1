// Writes encoded points in their final order. A workgroup fills one tile of the output in workgroup memory, from the
// entries that can land in it, and then stores the tile in whole quads.
#include "point-grid/buckets.wgsl"

override ENTRY_WORDS: u32;
override POINT_BYTES: u32;

// A software GPU pays for each thread that meets a barrier, so threads take several entries each.
const LANES = 64u;
const TILE_QUADS = 336u;
const TILE_WORDS = TILE_QUADS * 4u;

struct Params {
  // In quads: from the first point that the page answers for, how many, and where they go in the window.
  first: u32,
  count: u32,
  destination: u32,
  // In entries: those before that point, all that the page holds, and how far one can be from its place.
  lead: u32,
  held: u32,
  reach: u32,
}

var<uniform> params: Params;
var<storage, read> entries: array<u32>;
var<storage, read_write> window: array<vec4u>;
var<workgroup> tile: array<atomic<u32>, TILE_WORDS>;

// An entry moves down past the later records before it in its bucket, and up past the earlier ones after it.
fn finalPosition(position: u32) -> u32 {
  var key = entries[position * ENTRY_WORDS];
  let record = key & ~STARTS_BUCKET;
  var moved = position;
  for (var before = position; key < STARTS_BUCKET && before > 0u; before--) {
    key = entries[(before - 1u) * ENTRY_WORDS];
    moved -= u32((key & ~STARTS_BUCKET) > record);
  }
  for (var after = position + 1u; after < params.held; after++) {
    key = entries[after * ENTRY_WORDS];
    if (key >= STARTS_BUCKET) { break; }
    moved += u32(key < record);
  }
  return moved;
}

// A word before the tile has wrapped round to a large number.
fn setWord(word: u32, bits: u32) {
  if (word >= TILE_WORDS) { return; }
  if (POINT_BYTES % 4u == 0u) { atomicStore(&tile[word], bits); } else { atomicOr(&tile[word], bits); }
}

@compute @workgroup_size(LANES)
fn writePayload(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let done = groupIndex(group) * TILE_QUADS;
  if (done >= params.count) { return; }
  let quads = min(TILE_QUADS, params.count - done);
  let firstByte = (params.first + done) * 16u;
  let first = max(params.lead + firstByte / POINT_BYTES, params.reach) - params.reach;
  let end = min(params.lead + (firstByte + quads * 16u + POINT_BYTES - 1u) / POINT_BYTES + params.reach, params.held);
  for (var position = first + lane; position < end; position += LANES) {
    let byte = i32((finalPosition(position) - params.lead) * POINT_BYTES - firstByte);
    let shift = u32(byte & 3) * 8u;
    for (var word = 0u; word * 4u < POINT_BYTES; word++) {
      let bits = entries[position * ENTRY_WORDS + 1u + word];
      setWord(u32(byte >> 2u) + word, bits << shift);
      if (POINT_BYTES % 4u != 0u && shift != 0u) { setWord(u32(byte >> 2u) + word + 1u, bits >> (32u - shift)); }
    }
  }
  workgroupBarrier();
  for (var quad = lane; quad < quads; quad += LANES) {
    let word = quad * 4u;
    window[params.destination + done + quad] =
      vec4u(atomicLoad(&tile[word]), atomicLoad(&tile[word + 1u]), atomicLoad(&tile[word + 2u]), atomicLoad(&tile[word + 3u]));
  }
}
