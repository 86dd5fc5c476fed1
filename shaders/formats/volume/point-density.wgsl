// Turns densities into numbers of points and back, one thread a voxel.
#include "gpu/dispatch.wgsl"

struct Params {
  voxels: u32,
  // How many points make a density of 1, and the reciprocal of that.
  full: f32,
  scale: f32,
}

var<uniform> params: Params;
var<storage, read> given: array<f32>;
var<storage, read_write> values: array<f32>;
var<storage, read_write> counts: array<u32>;

// A density that somebody has changed need not stand for whole points.
fn snapped(points: f32) -> f32 {
  return select(points, round(points), abs(points - round(points)) <= 0x1p-18f * points);
}

@compute @workgroup_size(GROUP)
fn toPoints(@builtin(global_invocation_id) id: vec3u) {
  let rank = threadIndex(id);
  if (rank >= params.voxels) { return; }
  let points = snapped(given[rank] * params.full);
  values[rank] = points;
  counts[rank] = select(0u, u32(points), points == round(points));
}

@compute @workgroup_size(GROUP)
fn toDensities(@builtin(global_invocation_id) id: vec3u) {
  let rank = threadIndex(id);
  if (rank >= params.voxels) { return; }
  let count = f32(counts[rank]);
  values[rank] = select(select(given[rank], count, count > 0.0) * params.scale, 1.0, count >= params.full);
}
