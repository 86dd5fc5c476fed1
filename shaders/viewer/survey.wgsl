// What a legend needs to know of a field: an even sample of its values, and which classes occur.
#include "gpu/dispatch.wgsl"
#include "viewer/values.wgsl" as surveyed

struct Params {
  count: u32,
  samples: u32,
}

var<uniform> params: Params;
var<storage, read_write> samples: array<f32>;
var<storage, read_write> classes: array<atomic<u32>, 8>;

@compute @workgroup_size(GROUP)
fn sampleValues(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index >= params.samples) { return; }
  // One from each equal share, at an irregular place so that no pattern in the data is followed.
  let share = params.count / params.samples;
  let first = index * share + index * (params.count % params.samples) / params.samples;
  samples[index] = surveyedScalarAt(first + ((index * 0x9e3779b1u) >> 8u) % share);
}

@compute @workgroup_size(GROUP)
fn findClasses(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index >= params.count) { return; }
  let value = min(u32(surveyedScalarAt(index)), 255u);
  let bit = 1u << (value & 31u);
  if ((atomicLoad(&classes[value >> 5u]) & bit) == 0u) { atomicOr(&classes[value >> 5u], bit); }
}
