// Walks the rows along z of a thread's tile. The including file defines `fn prepare(tile: Tile) -> Ramp`, which gives the
// height above the triangle, `fn planeReach(height: Ramp) -> i32`, the height beyond which no voxel matters, and
// `fn visitRow(tile: Tile, row: vec2i, first: i32, last: i32)`.
#include "ops/mesh/ramps.wgsl"

@compute @workgroup_size(GROUP)
fn visitRows(@builtin(global_invocation_id) id: vec3u) {
  if (threadIndex(id) >= tiling.count) { return; }
  let tile = loadTile(threadIndex(id));
  if (isEmpty(tile)) { return; }
  let height = prepare(tile);
  for (var x = tile.low.x; x <= tile.high.x; x++) {
    for (var y = tile.low.y; y <= tile.high.y; y++) {
      let range = rowRange(tile, height, planeReach(height), vec2i(x, y));
      if (range.x <= range.y) { visitRow(tile, vec2i(x, y), range.x, range.y); }
    }
  }
}
