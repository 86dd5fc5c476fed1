// Depths that were measured to a face inside the solid, and not to its surface.
#include "ops/level-set/bricks.wgsl"

// A solved depth may be this far off, so a measured one that is as near stays.
const SOLVER_ERROR = 4096;

struct Params {
  width: i32,
}

var<uniform> params: Params;
var<storage, read> measured: array<i32>;

@compute @workgroup_size(GROUP)
fn doubtDepths(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (!isPastBricks(index)) { result[index] = grownWord(distanceOf(words[index]), params.width); }
}

@compute @workgroup_size(GROUP)
fn keepMeasured(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (isPastBricks(index)) { return; }
  if (distanceOf(words[index]) > distanceOf(measured[index]) - SOLVER_ERROR) { words[index] = measured[index]; }
}
