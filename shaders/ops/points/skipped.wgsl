// Marks the records of a chunk that are no points.
#include "gpu/dispatch.wgsl"
#include "ops/points/points.wgsl"
#include "ops/points/record-bits.wgsl" as removed

@compute @workgroup_size(GROUP)
fn markSkipped(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index < chunk.count && isSkipped(loadPoint(index))) { removedAdd(index); }
}
