// Counts the points of a chunk in one voxel, and lists the first few.
#include "gpu/dispatch.wgsl"
#include "ops/points/points.wgsl"

struct Params {
  voxel: vec3i,
  limit: u32,
}

// The list holds complements of indices in falling order, so that zero is an empty place.
struct Found {
  count: atomic<u32>,
  list: array<atomic<u32>>,
}

var<uniform> params: Params;
var<storage, read_write> found: Found;

@compute @workgroup_size(GROUP)
fn findPoints(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index >= chunk.count) { return; }
  let point = loadPoint(index);
  if (isSkipped(point) || any(voxelOf(point) != params.voxel)) { return; }
  atomicAdd(&found.count, 1u);
  var entry = ~index;
  if (params.limit == 0u || entry < atomicLoad(&found.list[params.limit - 1u])) { return; }
  // Each place keeps the greater entry and passes the lesser on, which sorts in any order of threads.
  for (var place = 0u; place < params.limit && entry != 0u; place++) {
    entry = min(entry, atomicMax(&found.list[place], entry));
  }
}
