// Adds up, for each voxel of a band, how deep inside the surface its points lie.
#include "gpu/dispatch.wgsl"
#include "ops/level-set/source.wgsl" as source
#include "ops/mesh/position.wgsl"

// Depths are added with this many bits less, so that a million points fit a voxel.
const DROPPED_BITS = 6u;

struct Params {
  pointCount: u32,
}

var<uniform> params: Params;
// For each voxel, the sum and the number of points.
var<storage, read_write> sums: array<atomic<i32>>;

@compute @workgroup_size(GROUP)
fn addDepths(@builtin(global_invocation_id) id: vec3u) {
  if (threadIndex(id) >= params.pointCount) { return; }
  let point = loadPoint(threadIndex(id));
  if (isSkipped(point)) { return; }
  let voxel = voxelOf(point);
  let rank = sourceFindVoxel(voxel);
  if (rank == NONE) { return; }
  let position = positionFrom(voxel, point) << vec3u(DISTANCE_BITS - POSITION_BITS);
  let distance = sourceBetween(voxel + (position >> vec3u(DISTANCE_BITS)), position & vec3i(ONE - 1));
  if (abs(distance) >= FAR) { return; }
  atomicAdd(&sums[2u * rank], -distance / (1 << DROPPED_BITS));
  atomicAdd(&sums[2u * rank + 1u], 1);
}
