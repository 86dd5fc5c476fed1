// Writes the upper nodes from the candidates that became lower nodes. One thread a word.
#include "tree/build/tile-list.wgsl"

struct Params {
  tileCount: u32,
}

var<uniform> params: Params;
var<storage, read> candidateRoot: Root;
var<storage, read> lowerOfCandidate: array<u32>;

@compute @workgroup_size(GROUP)
fn linkUppers(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  if (groupIndex(group) == 0u) { hashTiles(params.tileCount, lane); }
  let index = groupIndex(group) * GROUP + lane;
  let upper = index / UPPER_WORDS;
  if (upper >= params.tileCount || tiles[upper].candidate == NONE) { return; }
  let offered = candidateRoot.uppers[tiles[upper].candidate].children[index % UPPER_WORDS];
  var word = ChildWord(0u, NONE);
  var candidate = offered.y;
  for (var bits = offered.x; bits != 0u; bits &= bits - 1u) {
    let lower = lowerOfCandidate[candidate];
    word = ChildWord(word.x | select(0u, bits & ~(bits - 1u), lower != NONE), min(word.y, lower));
    candidate++;
  }
  root.uppers[upper].children[index % UPPER_WORDS] = word;
}
