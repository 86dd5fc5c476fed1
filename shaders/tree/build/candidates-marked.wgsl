// Makes candidates of the lower nodes that a node pass marked.
#include "tree/build/candidates.wgsl"
#include "tree/build/tile-list.wgsl"

struct Params {
  tileCount: u32,
}

var<uniform> params: Params;
var<storage, read> marks: array<u32>;
var<storage, read_write> ranks: array<u32>;

@compute @workgroup_size(GROUP)
fn hashOnly(@builtin(local_invocation_index) lane: u32) {
  hashTiles(params.tileCount, lane);
}

@compute @workgroup_size(GROUP)
fn countMarked(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index < params.tileCount * UPPER_WORDS) { ranks[index] = countOneBits(marks[index]); }
}

@compute @workgroup_size(GROUP)
fn listMarked(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index >= params.tileCount * UPPER_WORDS) { return; }
  listWord(index, tiles[index / UPPER_WORDS].tile, ChildWord(marks[index], ranks[index]));
}
