// The most frequent value of each voxel, the lowest on a tie, from a hash table of counts by voxel and value.
// A slot's tag holds the value and the number of the probe. Together they say how far the slot lies from the voxel's
// rank, so the tag identifies an entry and can be claimed atomically, and neighbouring voxels stay neighbours.
#include "tree/channels/ordered.wgsl"
#include "tree/channels/output.wgsl"
#include "tree/channels/samples.wgsl"
#include "tree/channels/saturating.wgsl" as votes

// A batch of samples first claims its slots, which can be repeated in a larger table, and is then counted.
override CLAIMS = false;

const PROBE_BITS = 6u;
const LOW_BITS = 25u;
// In each word of a tag, so that none is zero.
const TAKEN = 1u << 31u;

struct Table {
  // At least the number of voxels.
  size: u32,
  oldSize: u32,
}

var<uniform> table: Table;
var<storage, read_write> tags: array<atomic<u32>>;
var<storage, read_write> isFull: atomic<u32>;
var<storage, read> oldTags: array<u32>;
var<storage, read> oldVotes: array<u32>;
var<storage, read_write> mostVotes: array<atomic<u32>>;
var<storage, read_write> winners: array<atomic<u32>>;

// The packed classes of points fit one word. Any other value has its high bits in a second.
fn tagOf(key: u32, probe: u32) -> vec2u {
  return vec2u((key << PROBE_BITS) | probe, key >> LOW_BITS) | vec2u(TAKEN);
}

fn keyOfTag(tag: vec2u) -> u32 {
  return ((tag.x & ~TAKEN) >> PROBE_BITS) | (tag.y << LOW_BITS);
}

fn oldTag(slot: u32) -> vec2u {
  if (FROM_POINTS) { return vec2u(oldTags[slot], TAKEN); }
  return vec2u(oldTags[2u * slot], oldTags[2u * slot + 1u]);
}

fn rotation(tag: vec2u, size: u32) -> u32 {
  var hash = tag.x * 0x9e3779b1u + tag.y * 0xc2b2ae35u;
  hash = (hash ^ (hash >> 15u)) * 0x85ebca6bu;
  return multiplyWide(hash ^ (hash >> 13u), size).y;
}

fn wrapped(slot: u32, size: u32) -> u32 {
  return select(slot, slot - size, slot >= size);
}

fn voxelOfOld(slot: u32) -> u32 {
  return wrapped(slot + table.oldSize - rotation(oldTag(slot), table.oldSize), table.oldSize);
}

// Each word is written once, so all who seek the same entry agree on whose slot this is, whoever wrote which word.
fn claimWord(at: u32, word: u32) -> bool {
  var found = atomicLoad(&tags[at]);
  while (found == 0u) {
    let attempt = atomicCompareExchangeWeak(&tags[at], 0u, word);
    found = select(attempt.old_value, word, attempt.exchanged);
  }
  return found == word;
}

fn claimSlot(voxel: u32, key: u32) -> u32 {
  for (var probe = 0u; probe < (1u << PROBE_BITS); probe++) {
    let tag = tagOf(key, probe);
    let slot = wrapped(voxel + rotation(tag, table.size), table.size);
    if (FROM_POINTS) {
      if (claimWord(slot, tag.x)) { return slot; }
    } else if (claimWord(2u * slot, tag.x)) {
      if (claimWord(2u * slot + 1u, tag.y)) { return slot; }
    }
  }
  atomicStore(&isFull, 1u);
  return NONE;
}

fn sampleAt(index: u32, voxel: u32) -> Sample {
  let word = sampleWord(index) >> select(0u, 16u, FROM_POINTS);
  return Sample(keyOfWord(word), vec4u(u32(isNumber(word))));
}

fn addRun(voxel: u32, run: Sample, length: u32) {
  if (run.amounts.x == 0u) { return; }
  let slot = claimSlot(voxel, run.key);
  if (!CLAIMS) { votesAdd(slot, length); }
}

@compute @workgroup_size(GROUP)
fn moveEntries(@builtin(global_invocation_id) id: vec3u) {
  let old = threadIndex(id);
  if (old >= table.oldSize || oldVotes[old] == 0u) { return; }
  let slot = claimSlot(voxelOfOld(old), keyOfTag(oldTag(old)));
  if (slot != NONE) { atomicStore(&votes[slot], oldVotes[old]); }
}

@compute @workgroup_size(GROUP)
fn findMostVotes(@builtin(global_invocation_id) id: vec3u) {
  let slot = threadIndex(id);
  if (slot >= table.oldSize || oldVotes[slot] == 0u) { return; }
  atomicMax(&mostVotes[voxelOfOld(slot)], oldVotes[slot]);
}

// Winners are kept as complements, so that the lowest value is the greatest.
@compute @workgroup_size(GROUP)
fn findWinners(@builtin(global_invocation_id) id: vec3u) {
  let slot = threadIndex(id);
  if (slot >= table.oldSize || oldVotes[slot] == 0u) { return; }
  let voxel = voxelOfOld(slot);
  if (oldVotes[slot] == atomicLoad(&mostVotes[voxel])) { atomicMax(&winners[voxel], ~keyOfTag(oldTag(slot))); }
}

@compute @workgroup_size(GROUP)
fn writeWinners(@builtin(global_invocation_id) id: vec3u) {
  let voxel = threadIndex(id);
  if (voxel >= output.rankCount) { return; }
  let winner = wordOfKey(~atomicLoad(&winners[voxel]));
  writeOutput(voxel, select(output.fallback, winner, atomicLoad(&mostVotes[voxel]) != 0u));
}
