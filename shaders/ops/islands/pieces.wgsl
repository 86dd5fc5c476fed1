// A piece is a connected set of voxels within one leaf. A leaf has at most 256, so a byte for each voxel says which
// piece holds it. A full leaf is one piece, and has no bytes.
#include "gpu/dispatch.wgsl"
#include "tree/tree.wgsl" as source

// On how many axes a neighbour may differ: 1, 2 or 3, for 6, 18 or 26 neighbours.
override AXES = 3u;

struct Islands {
  leafCount: u32,
}

var<uniform> islands: Islands;
// Prefix sums by leaf, with the total at the end.
var<storage, read_write> firstPiece: array<u32>;
var<storage, read_write> firstLabelWord: array<u32>;
var<storage, read_write> labels: array<u32>;

fn isOnePiece(leaf: u32) -> bool {
  return firstPiece[leaf + 1u] - firstPiece[leaf] == 1u;
}

// The number among its leaf's voxels of the active voxel at `slot`.
fn numberInLeaf(leaf: u32, slot: u32) -> u32 {
  let below = shiftLeft64(sourceLeaves[leaf].slabs[slot >> 6u], 64u - (slot & 63u));
  return slabRank(sourceLeaves[leaf].slabRanks, slot >> 6u) + popcount64(below);
}

// Only for a leaf of several pieces.
fn pieceOfNumber(leaf: u32, number: u32) -> u32 {
  return firstPiece[leaf] + ((labels[firstLabelWord[leaf] + number / 4u] >> (number % 4u * 8u)) & 255u);
}

fn pieceAt(leaf: u32, slot: u32) -> u32 {
  if (isOnePiece(leaf)) { return firstPiece[leaf]; }
  return pieceOfNumber(leaf, numberInLeaf(leaf, slot));
}

fn lowestBit(slab: Slab) -> u32 {
  return select(firstTrailingBit(slab.x), 32u + firstTrailingBit(slab.y), slab.x == 0u);
}

fn withoutLowestBit(slab: Slab) -> Slab {
  return slab & subtract64(slab, vec2u(1u, 0u));
}
