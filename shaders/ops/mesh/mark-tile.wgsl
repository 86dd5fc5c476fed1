// Feeds the builder from tiles. The including file defines `prepare` and `planeReach` for mesh/rows.wgsl,
// and `fn covers(offset: vec3i) -> bool` for a voxel of the prepared tile. Likewise it defines `prepareBoxes`, and
// `fn mayCover(low: vec3i, high: vec3i) -> bool` for a box that the plane reaches: a leaf that is marked in vain costs
// a second build.
#include "tree/build/mark.wgsl"
#include "ops/mesh/rows.wgsl"
#include "tree/slabs.wgsl"

@compute @workgroup_size(GROUP)
fn markLeaves(@builtin(global_invocation_id) id: vec3u) {
  if (threadIndex(id) >= tiling.count) { return; }
  let tile = loadTile(threadIndex(id));
  if (isEmpty(tile)) { return; }
  let height = prepareBoxes(tile);
  let first = cellOf(tile.low);
  let last = cellOf(tile.high);
  for (var x = first.x; x <= last.x; x++) {
    for (var y = first.y; y <= last.y; y++) {
      for (var z = first.z; z <= last.z; z++) {
        let low = max(vec3i(x, y, z) * 8, tile.low) - tile.low;
        let high = min(vec3i(x, y, z) * 8 + 7, tile.high) - tile.low;
        let middle = (rampAt(height, low) + rampAt(height, high)) / 2;
        let nearest = abs(middle) - dot(abs(height.xyz), high - low) / 2;
        if (nearest <= planeReach(height) + 2 && mayCover(low, high)) { markLeaf(vec3i(x, y, z)); }
      }
    }
  }
}

fn visitRow(tile: Tile, row: vec2i, first: i32, last: i32) {
  for (var z = first & ~7; z <= last; z += 8) {
    let leaf = markedFindLeaf(cellOf(vec3i(row, z)));
    if (leaf == NONE) { continue; }
    let slot = slotOf(vec3i(row, z), 3u);
    let word = leaf * LEAF_WORDS + (slot >> 5u);
    var covered = 0u;
    // Among small triangles, a neighbour has usually set the voxel already.
    var open = rowBits(first - z, last - z) & ~(atomicLoad(&marks[word]) >> (slot & 31u));
    for (; open != 0u; open &= open - 1u) {
      let bit = firstTrailingBit(open);
      covered |= u32(covers(vec3i(row, z + i32(bit)) - tile.low)) << bit;
    }
    if (covered != 0u) { atomicOr(&marks[word], covered << (slot & 31u)); }
  }
}
