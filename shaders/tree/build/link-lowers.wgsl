// Turns each candidate that has leaves into a lower node, and gives its leaves their origins. One workgroup a candidate,
// and one more for the root tiles.
#include "gpu/workgroup-scan.wgsl"
#include "tree/nodes.wgsl"
#include "tree/build/list-tiles.wgsl"
#include "tree/build/tally-sum.wgsl"

struct Params {
  candidateCount: u32,
  candidateTiles: u32,
  clearsLeaves: u32,
  tileCount: u32,
  lowerRoom: u32,
  // A node whose leaves do not fit stays empty. The host sees from the tally that it must link again.
  leafRoom: u32,
}

var<uniform> params: Params;
var<storage, read> marks: array<u32>;
var<storage, read> candidates: array<vec4i>;
var<storage, read_write> lowerOfCandidate: array<u32>;
var<storage, read_write> lowers: array<Lower>;
// Leaves in 16-byte parts, so that neighbouring threads write neighbouring memory.
var<storage, read_write> leafParts: array<vec4i>;

const LEAF_PARTS = LEAF_WORDS / 4u;
const ORIGIN_PART = 4u;

var<workgroup> words: array<ChildWord, LOWER_WORDS>;

fn slotOfLeaf(rank: u32) -> u32 {
  var word = 0u;
  for (var step = LOWER_WORDS / 2u; step > 0u; step >>= 1u) {
    if (words[word + step].y <= rank) { word += step; }
  }
  return word * 32u + nthBit(words[word].x, rank - words[word].y);
}

@compute @workgroup_size(GROUP)
fn linkLowers(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let candidate = groupIndex(group);
  if (candidate == params.candidateCount) {
    let lowerCount = listTiles(params.candidateTiles, params.tileCount, params.candidateCount, lane);
    for (var spare = lowerCount + lane; spare < params.lowerRoom; spare += GROUP) { lowers[spare].leafCount = 0u; }
  }
  if (candidate >= params.candidateCount) { return; }
  let leafCount = tally[candidate].y;
  if (leafCount == 0u) {
    if (lane == 0u) { lowerOfCandidate[candidate] = NONE; }
    return;
  }
  var bits = 0u;
  if (lane < LOWER_WORDS) { bits = marks[candidate * LOWER_WORDS + lane]; }
  let rank = workgroupScan(lane, countOneBits(bits)).before;
  if (lane < LOWER_WORDS) { words[lane] = ChildWord(bits, rank); }
  let before = tallyBefore(candidate, params.candidateCount, lane);
  let lower = before.x;
  let firstLeaf = before.y;
  let origin = candidates[candidate].xyz * 128;
  if (firstLeaf + leafCount > params.leafRoom) {
    if (lane == 0u) {
      lowerOfCandidate[candidate] = NONE;
      lowers[lower].leafCount = 0u;
    }
    return;
  }

  if (lane < LOWER_WORDS) { lowers[lower].children[lane] = ChildWord(bits, firstLeaf + rank); }
  if (lane == 0u) {
    lowerOfCandidate[candidate] = lower;
    lowers[lower].origin = origin;
    lowers[lower].firstLeaf = firstLeaf;
    lowers[lower].leafCount = leafCount;
  }
  for (var i = lane; i < leafCount; i += GROUP) {
    let part = (firstLeaf + i) * LEAF_PARTS + ORIGIN_PART;
    leafParts[part] = vec4i(origin + childAt(slotOfLeaf(i), 4u) * 8, 0);
    leafParts[part + 1u] = vec4i();
  }
  if (params.clearsLeaves == 0u) { return; }
  for (var i = lane; i < leafCount * ORIGIN_PART; i += GROUP) {
    leafParts[(firstLeaf + i / ORIGIN_PART) * LEAF_PARTS + i % ORIGIN_PART] = vec4i();
  }
}
