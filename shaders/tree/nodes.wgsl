// The compact topology. Nodes of each level are stored in NanoVDB's order, and none is empty.
// A "cell" is a position counted in leaves: voxel >> 3.
#include "gpu/uint64.wgsl"

const NONE = 0xffffffffu;
const ROOT_BUCKETS = 256u;
const UPPER_WORDS = 1024u;
const LOWER_WORDS = 128u;
// The size of a Leaf, for kernels that see leaves as atomic words.
const LEAF_WORDS = 24u;

// The voxels of one x in a leaf. Bit y * 8 + z, so rows 0 to 3 are in the first word.
alias Slab = vec2u;
// A word of a child mask, and the index in the next level of the word's first child.
alias ChildWord = vec2u;

struct Leaf {
  slabs: array<Slab, 8>,
  origin: vec3i,
  // The rank in the grid of the leaf's first active voxel. Channels are indexed by rank.
  firstVoxel: u32,
  // The active voxels before slabs 1 to 7, nine bits each, as NanoVDB packs them.
  slabRanks: vec2u,
  // See packExtent.
  extent: u32,
  firstVoxelHigh: u32,
}

struct Lower {
  origin: vec3i,
  firstLeaf: u32,
  boxMin: vec3i,
  leafCount: u32,
  boxMax: vec3i,
  children: array<ChildWord, LOWER_WORDS>,
}

struct Upper {
  // The origin >> 12.
  tile: vec3i,
  // The next upper node in the same root bucket.
  next: u32,
  boxMin: vec3i,
  firstLower: u32,
  boxMax: vec3i,
  lowerCount: u32,
  children: array<ChildWord, UPPER_WORDS>,
}

// A chained hash table over the upper nodes.
struct Root {
  buckets: array<u32, ROOT_BUCKETS>,
  uppers: array<Upper>,
}

fn rootBucket(tile: vec3i) -> u32 {
  return (dot(vec3u(tile), vec3u(0x9e3779b1u, 0x85ebca6bu, 0xc2b2ae35u))) >> 24u;
}

// The position of a child in a node that is 2^bits children wide.
fn slotOf(child: vec3i, bits: u32) -> u32 {
  let local = vec3u(child) & vec3u((1u << bits) - 1u);
  return (((local.x << bits) | local.y) << bits) | local.z;
}

fn childAt(slot: u32, bits: u32) -> vec3i {
  return vec3i(vec3u(slot >> (2u * bits), slot >> bits, slot) & vec3u((1u << bits) - 1u));
}

fn cellOf(voxel: vec3i) -> vec3i {
  return voxel >> vec3u(3u);
}

fn childIndex(word: ChildWord, slot: u32) -> u32 {
  let bit = 1u << (slot & 31u);
  return select(NONE, word.y + countOneBits(word.x & (bit - 1u)), (word.x & bit) != 0u);
}

// The position of the set bit that has `rank` set bits below it.
fn nthBit(word: u32, rank: u32) -> u32 {
  var position = 0u;
  for (var step = 16u; step > 0u; step >>= 1u) {
    if (countOneBits(word & ((1u << (position + step)) - 1u)) <= rank) { position += step; }
  }
  return position;
}

// The active voxels of a leaf before slab x.
fn slabRank(slabRanks: vec2u, x: u32) -> u32 {
  return select(shiftRight64(slabRanks, 9u * x - 9u).x & 511u, 0u, x == 0u);
}

// The box of a leaf's active voxels, relative to its origin.
fn packExtent(low: vec3u, high: vec3u) -> u32 {
  return slotOf(vec3i(low), 3u) | (slotOf(vec3i(high), 3u) << 9u);
}

fn extentMin(extent: u32) -> vec3i {
  return childAt(extent, 3u);
}

fn extentMax(extent: u32) -> vec3i {
  return childAt(extent >> 9u, 3u);
}
