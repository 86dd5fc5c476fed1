// Finds the neighbours of each brick.
#include "ops/level-set/bricks.wgsl"

var<storage, read_write> neighbours: array<u32>;

@compute @workgroup_size(GROUP)
fn linkBricks(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index >= bricks.count * 27u) { return; }
  neighbours[index] = brickFindLeaf(cellOf(brickLeaves[index / 27u].origin) + neighbourOffset(index % 27u));
}
