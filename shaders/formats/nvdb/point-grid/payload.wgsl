// Writes encoded points in their final order. A workgroup fills one tile of the output in workgroup memory, from the
// entries that can land in it, and then stores the tile in whole quads.
#include "formats/nvdb/point-grid/buckets.wgsl"

override ENTRY_WORDS: u32;
override POINT_BYTES: u32;

// Four entries a thread, loaded together, keep enough reads in flight to use the memory's bandwidth.
const LANES = 128u;
const TILE_ENTRIES = 4u * LANES;
const TILE_QUADS = 384u;
const TILE_WORDS = TILE_QUADS * 4u;

struct Params {
  // In quads: from the first point that the page answers for, how many, and where they go in the window.
  first: u32,
  count: u32,
  destination: u32,
  tileQuads: u32,
  // In entries: those before that point, all that the page holds, and how far one can be from its place.
  lead: u32,
  held: u32,
  reach: u32,
}

var<uniform> params: Params;
var<storage, read> entries: array<vec2u>;
var<storage, read_write> window: array<vec4u>;
var<workgroup> keys: array<u32, TILE_ENTRIES>;
var<workgroup> tile: array<atomic<u32>, TILE_WORDS>;

// The entries that a workgroup takes, and the byte of the page's payload at which its tile begins.
struct Range {
  first: u32,
  count: u32,
  firstByte: u32,
}

// The key and the first three words of the point.
fn loadHead(range: Range, index: u32) -> vec4u {
  let pair = (range.first + min(index, range.count - 1u)) * (ENTRY_WORDS / 2u);
  if (ENTRY_WORDS == 2u) { return vec4u(entries[pair], 0u, 0u); }
  return vec4u(entries[pair], entries[pair + 1u]);
}

// An entry moves down past the later records before it in its bucket, and up past the earlier ones after it. A bucket
// that the range cuts off lies outside the tile, so its order does not matter.
fn finalIndex(index: u32, ownKey: u32, count: u32) -> u32 {
  let record = ownKey & ~STARTS_BUCKET;
  var key = ownKey;
  var moved = index;
  for (var before = index; key < STARTS_BUCKET && before > 0u; before--) {
    key = keys[before - 1u];
    moved -= u32((key & ~STARTS_BUCKET) > record);
  }
  for (var after = index + 1u; after < count; after++) {
    key = keys[after];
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

fn placeEntry(range: Range, index: u32, head: vec4u) {
  if (index >= range.count) { return; }
  let position = range.first + finalIndex(index, head.x, range.count);
  let byte = i32((position - params.lead) * POINT_BYTES - range.firstByte);
  let word = u32(byte >> 2u);
  if (POINT_BYTES % 4u != 0u) {
    // Three or six bytes, which reach into two words at most.
    let shift = u32(byte & 3) * 8u;
    setWord(word, head.y << shift);
    setWord(word + 1u, (head.z << shift) | ((head.y >> 1u) >> (31u - shift)));
    return;
  }
  setWord(word, head.y);
  if (POINT_BYTES == 4u) { return; }
  setWord(word + 1u, head.z);
  setWord(word + 2u, head.w);
  if (POINT_BYTES == 12u) { return; }
  let pair = (range.first + index) * 4u + 2u;
  setWord(word + 3u, entries[pair].x);
  setWord(word + 4u, entries[pair].y);
  setWord(word + 5u, entries[pair + 1u].x);
}

@compute @workgroup_size(LANES)
fn writePayload(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let done = groupIndex(group) * params.tileQuads;
  if (done >= params.count) { return; }
  let quads = min(params.tileQuads, params.count - done);
  let firstByte = (params.first + done) * 16u;
  let first = max(params.lead + firstByte / POINT_BYTES, params.reach) - params.reach;
  let end = min(params.lead + (firstByte + quads * 16u + POINT_BYTES - 1u) / POINT_BYTES + params.reach, params.held);
  // The padding is shorter than the reach, so even a tile of nothing else has an entry.
  let range = Range(first, end - first, firstByte);

  let indices = lane + vec4u(0u, 1u, 2u, 3u) * LANES;
  let a = loadHead(range, indices.x);
  let b = loadHead(range, indices.y);
  let c = loadHead(range, indices.z);
  let d = loadHead(range, indices.w);
  keys[indices.x] = a.x;
  keys[indices.y] = b.x;
  keys[indices.z] = c.x;
  keys[indices.w] = d.x;
  workgroupBarrier();
  placeEntry(range, indices.x, a);
  placeEntry(range, indices.y, b);
  placeEntry(range, indices.z, c);
  placeEntry(range, indices.w, d);
  workgroupBarrier();
  for (var quad = lane; quad < quads; quad += LANES) {
    let word = quad * 4u;
    window[params.destination + done + quad] =
      vec4u(atomicLoad(&tile[word]), atomicLoad(&tile[word + 1u]), atomicLoad(&tile[word + 2u]), atomicLoad(&tile[word + 3u]));
  }
}
