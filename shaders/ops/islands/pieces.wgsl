// A piece is a connected set of voxels within one leaf. A leaf has at most 256, so a byte for each voxel says which
// piece holds it. A full leaf is one piece, and has no bytes. The leaves of all layers are numbered together, and
// whatever is said here of voxels goes for the tiles of a layer too.
#include "gpu/dispatch.wgsl"
#include "tree/tree.wgsl" as source

// On how many axes a neighbour may differ: 1, 2 or 3, for 6, 18 or 26 neighbours.
override AXES = 3u;

struct Islands {
  leafCount: u32,
  // The number of the source's first leaf among those of all layers.
  firstLeaf: u32,
  spanBits: u32,
}

var<uniform> islands: Islands;
// Prefix sums by leaf, with the total at the end.
var<storage, read_write> firstPiece: array<u32>;
var<storage, read_write> firstLabelWord: array<u32>;
var<storage, read_write> labels: array<u32>;

// The first piece of one of the source's leaves, and the one after its last.
fn piecesOf(leaf: u32) -> vec2u {
  return vec2u(firstPiece[islands.firstLeaf + leaf], firstPiece[islands.firstLeaf + leaf + 1u]);
}

fn isOnePiece(leaf: u32) -> bool {
  return piecesOf(leaf).y - piecesOf(leaf).x == 1u;
}

// The number among its leaf's voxels of the active voxel at `slot`.
fn numberInLeaf(leaf: u32, slot: u32) -> u32 {
  let below = shiftLeft64(sourceLeaves[leaf].slabs[slot >> 6u], 64u - (slot & 63u));
  return slabRank(sourceLeaves[leaf].slabRanks, slot >> 6u) + popcount64(below);
}

// Of a leaf of any layer, by its number among them all.
fn pieceInAnyLeaf(leaf: u32, number: u32) -> u32 {
  if (firstPiece[leaf + 1u] - firstPiece[leaf] == 1u) { return firstPiece[leaf]; }
  return firstPiece[leaf] + ((labels[firstLabelWord[leaf] + number / 4u] >> (number % 4u * 8u)) & 255u);
}

fn pieceOfNumber(leaf: u32, number: u32) -> u32 {
  return pieceInAnyLeaf(islands.firstLeaf + leaf, number);
}

fn pieceAt(leaf: u32, slot: u32) -> u32 {
  if (isOnePiece(leaf)) { return piecesOf(leaf).x; }
  return pieceOfNumber(leaf, numberInLeaf(leaf, slot));
}

fn lowestBit(slab: Slab) -> u32 {
  return select(firstTrailingBit(slab.x), 32u + firstTrailingBit(slab.y), slab.x == 0u);
}

fn withoutLowestBit(slab: Slab) -> Slab {
  return slab & subtract64(slab, vec2u(1u, 0u));
}
