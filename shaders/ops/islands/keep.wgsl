// Keeps the islands that are large enough.
#include "ops/islands/pieces.wgsl"
#include "tree/sets/filter.wgsl"

struct Params {
  enough: u32,
}

var<uniform> params: Params;
var<storage, read> parents: array<u32>;
var<storage, read> sizes: array<u32>;

fn isKept(piece: u32) -> bool {
  return sizes[parents[piece]] >= params.enough;
}

fn keptVoxels(leaf: u32, x: u32) -> Slab {
  if (isOnePiece(leaf)) { return select(Slab(), ~Slab(), isKept(piecesOf(leaf).x)); }
  var number = slabRank(sourceLeaves[leaf].slabRanks, x);
  var keep = Slab();
  for (var bits = sourceLeaves[leaf].slabs[x]; !isZero64(bits); bits = withoutLowestBit(bits)) {
    if (isKept(pieceOfNumber(leaf, number))) { keep |= bits ^ withoutLowestBit(bits); }
    number++;
  }
  return keep;
}
