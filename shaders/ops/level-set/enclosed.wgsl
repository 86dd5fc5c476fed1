// Feeds the builder with the inside of a closed band: its voxels, or its tiles of one size.
#include "tree/build/mark.wgsl"
#include "tree/closed-band.wgsl" as source

struct Params {
  nodeCount: u32,
  // The voxels whose values are below this count as inside.
  level: f32,
}

var<uniform> params: Params;
var<storage, read_write> listed: array<Leaf>;

@compute @workgroup_size(GROUP)
fn listVoxels(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id) / 8u;
  let x = id.x % 8u;
  if (leaf >= params.nodeCount) { return; }
  var slab = Slab();
  var isInside = false;
  for (var bit = 0u; bit < 64u; bit++) {
    let rank = sourceRankInLeaf(leaf, x * 64u + bit);
    if (rank != NONE) {
      isInside = sourceValues[rank] < params.level;
    } else if (bit % 8u == 0u) {
      isInside = sourceSlotIsInside(LEAF_LEVEL, leaf, x * 64u + bit);
    }
    slab |= shiftLeft64(vec2u(u32(isInside), 0u), bit);
  }
  listed[leaf].slabs[x] = slab;
  if (x == 0u) { listed[leaf].origin = sourceLeaves[leaf].origin; }
}

@compute @workgroup_size(GROUP)
fn markLowerTiles(@builtin(global_invocation_id) id: vec3u) {
  let lower = threadIndex(id) >> 12u;
  let slot = threadIndex(id) & 4095u;
  if (lower >= params.nodeCount || childIndex(sourceLowers[lower].children[slot >> 5u], slot) != NONE) { return; }
  if (sourceSlotIsInside(LOWER_LEVEL, lower, slot)) { markVoxel(cellOf(sourceLowers[lower].origin) + childAt(slot, 4u)); }
}

@compute @workgroup_size(GROUP)
fn markUpperTiles(@builtin(global_invocation_id) id: vec3u) {
  let upper = threadIndex(id) >> 15u;
  let slot = threadIndex(id) & 32767u;
  if (upper >= params.nodeCount || childIndex(sourceRoot.uppers[upper].children[slot >> 5u], slot) != NONE) { return; }
  if (sourceSlotIsInside(UPPER_LEVEL, upper, slot)) { markVoxel(sourceRoot.uppers[upper].tile * 32 + childAt(slot, 5u)); }
}

// Those between an upper node and the next along z.
@compute @workgroup_size(GROUP)
fn markRootTiles(@builtin(global_invocation_id) id: vec3u) {
  let upper = threadIndex(id);
  if (upper + 1u >= params.nodeCount || !sourceEndIsInside(UPPER_LEVEL, upper, true)) { return; }
  let next = sourceRoot.uppers[upper + 1u].tile;
  for (var tile = sourceRoot.uppers[upper].tile + vec3i(0, 0, 1); all(tile.xy == next.xy) && tile.z < next.z; tile.z++) { markVoxel(tile); }
}
