// Adds to the blocks what one layer of a grid has inside. A thread has a slab.
#include "gpu/dispatch.wgsl"
#include "tree/tree.wgsl" as layer
#include "ops/to-mesh/block.wgsl"
#include "ops/to-mesh/level.wgsl"

struct Params {
  // An entry of the layer is 2^shift voxels wide.
  shift: u32,
  isActive: u32,
  hasColors: u32,
}

var<uniform> params: Params;
var<storage, read> colors: array<u32>;
var<storage, read_write> blocks: array<Block>;

fn insideOf(word: ChildWord) -> u32 {
  if (levels.kind == OCCUPANCY) { return word.x; }
  var inside = 0u;
  var rank = word.y;
  for (var rest = word.x; rest != 0u; rest &= rest - 1u) {
    if (isInsideAt(rank)) { inside |= 1u << firstTrailingBit(rest); }
    rank++;
  }
  return inside;
}

@compute @workgroup_size(GROUP)
fn coverBlocks(@builtin(global_invocation_id) id: vec3u) {
  let blockId = threadIndex(id) / 8u;
  let x = id.x % 8u;
  if (blockId >= blocking.count) { return; }
  let describes = x == 0u && params.isActive != 0u;
  if (params.shift == 0u) {
    let leaf = layerFindLeaf(cellOf(blocks[blockId].origin));
    blocks[blockId].inside[x] |= Slab(insideOf(layerVoxelWord(leaf, x * 64u)), insideOf(layerVoxelWord(leaf, x * 64u + 32u)));
    if (describes) { blocks[blockId].leaf = leaf; }
    return;
  }
  let rank = layerFindVoxel(blocks[blockId].origin >> vec3u(params.shift));
  if (rank == NONE) { return; }
  if (isInsideAt(rank)) { blocks[blockId].inside[x] = ~Slab(); }
  if (!describes) { return; }
  blocks[blockId].isTile = 1u;
  if (levels.kind != OCCUPANCY) { blocks[blockId].value = values[rank]; }
  if (params.hasColors != 0u) { blocks[blockId].color = colors[rank]; }
}
