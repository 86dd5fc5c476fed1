// Takes one point from each run of `stride` records, at a place that depends on the run's number alone.
#include "gpu/dispatch.wgsl"
#include "ops/points/points.wgsl"

struct Params {
  runs: u32,
  stride: u32,
  // The number of the chunk's first record, counted from the cloud's.
  start: u32,
}

var<uniform> params: Params;
// x, y, z, and a fourth number that stays zero if the record is no point.
var<storage, read_write> samples: array<Float64>;

@compute @workgroup_size(GROUP)
fn samplePoints(@builtin(global_invocation_id) id: vec3u) {
  let run = threadIndex(id);
  let mixed = (run ^ (run >> 7u)) * 0x9e3779b1u;
  let index = run * params.stride + (mixed ^ (mixed >> 15u)) % params.stride - params.start;
  if (run >= params.runs || index >= chunk.count) { return; }
  let point = loadPoint(index);
  if (isSkipped(point)) { return; }
  for (var axis = 0u; axis < 3u; axis++) {
    samples[run * 4u + axis] = worldCoordinate(point, axis);
  }
  samples[run * 4u + 3u] = FLOAT64_HALF;
}
