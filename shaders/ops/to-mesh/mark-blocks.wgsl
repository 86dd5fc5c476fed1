// Feeds the builder, as voxels, the cells on both sides of wherever one layer of a grid may meet the surface.
#include "tree/build/mark.wgsl"
#include "tree/tree.wgsl" as layer
#include "ops/to-mesh/level.wgsl"

struct Params {
  leafCount: u32,
  // Of a tile, in cells.
  width: i32,
}

var<uniform> params: Params;

@compute @workgroup_size(GROUP)
fn markAroundLeaves(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id) / 9u;
  let row = i32(threadIndex(id) % 9u);
  if (leaf >= params.leafCount) { return; }
  for (var z = -1; z <= 1; z++) { markVoxel(cellOf(layerLeaves[leaf].origin) + vec3i(row / 3 - 1, row % 3 - 1, z)); }
}

fn isInsideTile(tile: vec3i) -> bool {
  let rank = layerFindVoxel(tile);
  return rank != NONE && isInsideAt(rank);
}

// A thread for each slot of the layer's leaves and each row of cells across a face, with a rim of one cell.
@compute @workgroup_size(GROUP)
fn markAroundTiles(@builtin(global_invocation_id) id: vec3u) {
  let rows = u32(params.width + 2);
  let slot = threadIndex(id) / rows;
  if (slot / 512u >= params.leafCount) { return; }
  let rank = layerRankInLeaf(slot / 512u, slot % 512u);
  if (rank == NONE || !isInsideAt(rank)) { return; }
  let tile = layerLeaves[slot / 512u].origin + childAt(slot, 3u);
  for (var face = 0u; face < 6u; face++) {
    let out = vec3i(vec3u(0u, 1u, 2u) == vec3u(face / 2u));
    let side = i32(face % 2u);
    if (isInsideTile(tile + out * (2 * side - 1))) { continue; }
    let row = (tile + out * side) * params.width + out.zxy * (i32(threadIndex(id) % rows) - 1);
    for (var along = -1; along <= params.width; along++) {
      markVoxel(row + out.yzx * along - out);
      markVoxel(row + out.yzx * along);
    }
  }
}
