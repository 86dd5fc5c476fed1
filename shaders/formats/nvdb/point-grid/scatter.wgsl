// Writes each point into its bucket as an entry: its record number, then its encoding. An entry is 8, 16 or 32 bytes,
// so that one or two aligned stores carry it.
#include "formats/nvdb/point-grid/buckets.wgsl"
#include "formats/nvdb/point-grid/encode.wgsl"
#include "formats/nvdb/point-grid/numbered.wgsl"
#include "tree/nodes.wgsl"

override ENTRY_WORDS: u32;

// The entries that one buffer holds.
struct Page {
  first: u32,
  count: u32,
}

var<uniform> page: Page;
var<storage, read> places: array<vec2u>;
var<storage, read> starts: array<u32>;
var<storage, read_write> pairs: array<vec2u>;
var<storage, read_write> quads: array<vec4u>;

struct Entry {
  // In the page, or NONE.
  position: u32,
  key: u32,
  words: array<u32, 6>,
}

fn entryOf(index: u32) -> Entry {
  let none = Entry(NONE, 0u, array<u32, 6>());
  if (index >= chunk.count) { return none; }
  let place = places[index];
  if (place.x == NONE) { return none; }
  let position = starts[place.x] + place.y - page.first;
  if (position >= page.count) { return none; }
  let numbered = loadNumbered(index);
  let key = numbered.record | select(0u, STARTS_BUCKET, place.y == 0u);
  return Entry(position, key, encodePoint(numbered.point, numbered.record));
}

@compute @workgroup_size(GROUP)
fn scatterPairs(@builtin(global_invocation_id) id: vec3u) {
  let entry = entryOf(threadIndex(id));
  if (entry.position != NONE) { pairs[entry.position] = vec2u(entry.key, entry.words[0]); }
}

@compute @workgroup_size(GROUP)
fn scatterQuads(@builtin(global_invocation_id) id: vec3u) {
  let entry = entryOf(threadIndex(id));
  if (entry.position == NONE) { return; }
  let first = entry.position * (ENTRY_WORDS / 4u);
  quads[first] = vec4u(entry.key, entry.words[0], entry.words[1], entry.words[2]);
  if (ENTRY_WORDS == 8u) { quads[first + 1u] = vec4u(entry.words[3], entry.words[4], entry.words[5], 0u); }
}
