// Feeds the builder from one chunk of points.
#include "ops/points/points.wgsl"
#include "ops/points/mark-points.wgsl"

@compute @workgroup_size(GROUP)
fn markPoints(@builtin(global_invocation_id) id: vec3u) {
  markFourPoints(threadIndex(id));
}
