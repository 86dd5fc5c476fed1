// How many tiles each triangle has.
#include "ops/mesh/footprint.wgsl"

var<storage, read_write> firstTiles: array<u32>;

@compute @workgroup_size(GROUP)
fn countTiles(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index >= cover.triangleCount) { return; }
  let footprint = footprintOf(loadTriangle(cover.firstTriangle + index));
  let across = min(i32(footprint.width) + 1, footprint.high.y - footprint.low.y);
  firstTiles[index] = footprint.strips * u32(across / TILE + 1);
}
