// Lists the lower nodes that may hold voxels, in file order: either all those in a box, or those marked by a node pass.
#include "build/root-writer.wgsl"

struct Params {
  // In lower nodes.
  boxMin: vec3i,
  tileCount: u32,
  boxMax: vec3i,
}

var<uniform> params: Params;
var<storage, read> marks: array<u32>;
var<storage, read_write> ranks: array<u32>;
// The position in lower nodes, and the tile's index.
var<storage, read_write> candidates: array<vec4i>;

fn list(index: u32, word: ChildWord) {
  let upper = index / UPPER_WORDS;
  root.uppers[upper].children[index % UPPER_WORDS] = word;
  let row = tiles[upper].tile * 32 + childAt(index * 32u, 5u);
  var candidate = word.y;
  for (var bits = word.x; bits != 0u; bits &= bits - 1u) {
    candidates[candidate] = vec4i(row.xy, row.z + i32(firstTrailingBit(bits)), i32(upper));
    candidate++;
  }
}

@compute @workgroup_size(GROUP)
fn hashOnly(@builtin(local_invocation_index) lane: u32) {
  hashTiles(params.tileCount, lane);
}

@compute @workgroup_size(GROUP)
fn listBox(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  if (groupIndex(group) == 0u) { hashTiles(params.tileCount, lane); }
  let index = groupIndex(group) * GROUP + lane;
  if (index >= params.tileCount * UPPER_WORDS) { return; }
  let entry = tiles[index / UPPER_WORDS];
  let first = max(params.boxMin - entry.tile * 32, vec3i(0));
  let size = min(params.boxMax - entry.tile * 32, vec3i(31)) - first + 1;
  let row = childAt(index * 32u, 5u).xy - first.xy;
  let inside = all(row >= vec2i(0)) && all(row < size.xy);
  let bits = select(0u, (0xffffffffu >> u32(32 - size.z)) << u32(first.z), inside);
  list(index, ChildWord(bits, entry.firstLower + u32((row.x * size.y + row.y) * size.z)));
}

@compute @workgroup_size(GROUP)
fn countMarked(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index < params.tileCount * UPPER_WORDS) { ranks[index] = countOneBits(marks[index]); }
}

@compute @workgroup_size(GROUP)
fn listMarked(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index < params.tileCount * UPPER_WORDS) { list(index, ChildWord(marks[index], ranks[index])); }
}
