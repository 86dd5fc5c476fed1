// The most frequent class of each voxel, the lowest on a tie, from a hash table of counts by voxel and class.
// A slot's tag holds the class and the number of the probe. Together they say how far the slot lies from the voxel's
// rank, so one word identifies an entry and can be claimed atomically, and neighbouring voxels stay neighbours.
#include "tree/channels/samples.wgsl"
#include "tree/channels/saturating.wgsl" as votes

// A batch of samples first claims its slots, which can be repeated in a larger table, and is then counted.
override CLAIMS = false;

const PROBE_BITS = 6u;
// Added to classes, so that negative ones fit and no tag is zero.
const CLASS_BIAS = 1u << 25u;
const TABLE_FULL = 1u;
const CLASS_TOO_LARGE = 2u;

struct Table {
  // At least the number of voxels.
  size: u32,
  oldSize: u32,
  voxelCount: u32,
}

var<uniform> table: Table;
var<storage, read_write> tags: array<atomic<u32>>;
var<storage, read_write> faults: atomic<u32>;
var<storage, read> oldTags: array<u32>;
var<storage, read> oldVotes: array<u32>;
var<storage, read_write> mostVotes: array<atomic<u32>>;
var<storage, read_write> winners: array<atomic<u32>>;

fn rotation(tag: u32, size: u32) -> u32 {
  var hash = tag * 0x9e3779b1u;
  hash = (hash ^ (hash >> 15u)) * 0x85ebca6bu;
  return multiplyWide(hash ^ (hash >> 13u), size).y;
}

fn wrapped(slot: u32, size: u32) -> u32 {
  return select(slot, slot - size, slot >= size);
}

fn voxelOfSlot(slot: u32, tag: u32, size: u32) -> u32 {
  return wrapped(slot + size - rotation(tag, size), size);
}

fn claimSlot(voxel: u32, key: u32) -> u32 {
  for (var probe = 0u; probe < (1u << PROBE_BITS); probe++) {
    let tag = (key << PROBE_BITS) | probe;
    let slot = wrapped(voxel + rotation(tag, table.size), table.size);
    var found = atomicLoad(&tags[slot]);
    while (found == 0u) {
      let attempt = atomicCompareExchangeWeak(&tags[slot], 0u, tag);
      found = select(attempt.old_value, tag, attempt.exchanged);
    }
    if (found == tag) { return slot; }
  }
  atomicOr(&faults, TABLE_FULL);
  return NONE;
}

fn sampleAt(index: u32, voxel: u32) -> Sample {
  return Sample((sampleWord(index) >> select(0u, 16u, FROM_POINTS)) + CLASS_BIAS, vec4u());
}

fn addRun(voxel: u32, run: Sample, length: u32) {
  if (run.key == 0u || run.key >= 2u * CLASS_BIAS) {
    atomicOr(&faults, CLASS_TOO_LARGE);
    return;
  }
  let slot = claimSlot(voxel, run.key);
  if (!CLAIMS) { votesAdd(slot, length); }
}

@compute @workgroup_size(GROUP)
fn moveEntries(@builtin(global_invocation_id) id: vec3u) {
  let old = threadIndex(id);
  if (old >= table.oldSize || oldVotes[old] == 0u) { return; }
  let slot = claimSlot(voxelOfSlot(old, oldTags[old], table.oldSize), oldTags[old] >> PROBE_BITS);
  if (slot != NONE) { atomicStore(&votes[slot], oldVotes[old]); }
}

@compute @workgroup_size(GROUP)
fn findMostVotes(@builtin(global_invocation_id) id: vec3u) {
  let slot = threadIndex(id);
  if (slot >= table.oldSize || oldVotes[slot] == 0u) { return; }
  atomicMax(&mostVotes[voxelOfSlot(slot, oldTags[slot], table.oldSize)], oldVotes[slot]);
}

// Winners are kept as complements, so that the lowest class is the greatest and zero means none.
@compute @workgroup_size(GROUP)
fn findWinners(@builtin(global_invocation_id) id: vec3u) {
  let slot = threadIndex(id);
  if (slot >= table.oldSize || oldVotes[slot] == 0u) { return; }
  let voxel = voxelOfSlot(slot, oldTags[slot], table.oldSize);
  if (oldVotes[slot] == atomicLoad(&mostVotes[voxel])) { atomicMax(&winners[voxel], ~(oldTags[slot] >> PROBE_BITS)); }
}

@compute @workgroup_size(GROUP)
fn writeWinners(@builtin(global_invocation_id) id: vec3u) {
  let voxel = threadIndex(id);
  if (voxel >= table.voxelCount) { return; }
  let winner = atomicLoad(&winners[voxel]);
  if (winner != 0u) { atomicStore(&winners[voxel], ~winner - CLASS_BIAS); }
}
