// Cuts a topology into the topologies of a batch, which lie one after another along x, in three shared buffers.
#include "gpu/dispatch.wgsl"
#include "tree/tree.wgsl" as joint

struct Params {
  upperCount: u32,
  lowerCount: u32,
}

// Where an upper node's descendants begin, and its box.
struct UpperStart {
  boxMin: vec3i,
  lower: u32,
  boxMax: vec3i,
  leaf: u32,
  voxel: u32,
}

// Each vector counts upper nodes, lower nodes and leaves.
struct Member {
  // In the joint topology.
  first: vec3u,
  firstVoxel: u32,
  // In the shared buffers.
  destination: vec3u,
  upperCount: u32,
  // From its own indices to the joint ones.
  offset: vec3i,
  // The word at which its root begins.
  rootWord: u32,
}

var<uniform> params: Params;
var<storage, read_write> starts: array<UpperStart>;
// The member of each upper node.
var<storage, read> members: array<Member>;
var<storage, read_write> root: Root;
var<storage, read_write> rootWords: array<u32>;
var<storage, read_write> lowers: array<Lower>;
var<storage, read_write> leaves: array<Leaf>;

@compute @workgroup_size(GROUP)
fn findStarts(@builtin(global_invocation_id) id: vec3u) {
  let upper = threadIndex(id);
  if (upper >= params.upperCount) { return; }
  let lower = jointRoot.uppers[upper].firstLower;
  let leaf = jointLowers[lower].firstLeaf;
  starts[upper] = UpperStart(jointRoot.uppers[upper].boxMin, lower, jointRoot.uppers[upper].boxMax, leaf, jointLeaves[leaf].firstVoxel);
}

fn ownTile(member: Member, upper: u32) -> vec3i {
  return jointRoot.uppers[member.first.x + upper].tile - (member.offset >> vec3u(12u));
}

// The last of a member's upper nodes before `end` that is in this bucket of its root.
fn lastInBucket(member: Member, bucket: u32, end: u32) -> u32 {
  var last = NONE;
  for (var upper = 0u; upper < end; upper++) {
    if (rootBucket(ownTile(member, upper)) == bucket) { last = upper; }
  }
  return last;
}

fn moveUpper(upper: u32, lane: u32) {
  let member = members[upper];
  let own = upper - member.first.x;
  let to = member.destination.x + own;
  for (var word = lane; word < UPPER_WORDS; word += GROUP) {
    let children = jointRoot.uppers[upper].children[word];
    root.uppers[to].children[word] = ChildWord(children.x, select(children.y - member.first.y, NONE, children.x == 0u));
  }
  if (lane > 0u) { return; }
  let tile = ownTile(member, own);
  root.uppers[to].tile = tile;
  root.uppers[to].next = lastInBucket(member, rootBucket(tile), own);
  root.uppers[to].boxMin = jointRoot.uppers[upper].boxMin - member.offset;
  root.uppers[to].boxMax = jointRoot.uppers[upper].boxMax - member.offset;
  root.uppers[to].firstLower = jointRoot.uppers[upper].firstLower - member.first.y;
  root.uppers[to].lowerCount = jointRoot.uppers[upper].lowerCount;
}

fn moveLower(lower: u32, lane: u32) {
  let member = members[jointFindUpper(jointLowers[lower].origin >> vec3u(12u))];
  let to = member.destination.y + lower - member.first.y;
  let firstLeaf = jointLowers[lower].firstLeaf - member.first.z;
  let leafCount = jointLowers[lower].leafCount;
  if (lane < LOWER_WORDS) { lowers[to].children[lane] = jointLowers[lower].children[lane] - ChildWord(0u, member.first.z); }
  for (var own = firstLeaf + lane; own < firstLeaf + leafCount; own += GROUP) {
    var leaf = jointLeaves[member.first.z + own];
    leaf.origin -= member.offset;
    leaf.firstVoxel -= member.firstVoxel;
    leaves[member.destination.z + own] = leaf;
  }
  if (lane > 0u) { return; }
  lowers[to].origin = jointLowers[lower].origin - member.offset;
  lowers[to].boxMin = jointLowers[lower].boxMin - member.offset;
  lowers[to].boxMax = jointLowers[lower].boxMax - member.offset;
  lowers[to].firstLeaf = firstLeaf;
  lowers[to].leafCount = leafCount;
}

// One workgroup an upper node, and then one a lower node with its leaves.
@compute @workgroup_size(GROUP)
fn moveNodes(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let index = groupIndex(group);
  if (index < params.upperCount) {
    moveUpper(index, lane);
  } else if (index < params.upperCount + params.lowerCount) {
    moveLower(index - params.upperCount, lane);
  }
}

// The workgroup of a member's first upper node fills the buckets of its root.
@compute @workgroup_size(ROOT_BUCKETS)
fn hashRoots(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) bucket: u32) {
  let upper = groupIndex(group);
  if (upper >= params.upperCount || members[upper].first.x != upper) { return; }
  let member = members[upper];
  rootWords[member.rootWord + bucket] = lastInBucket(member, bucket, member.upperCount);
}
