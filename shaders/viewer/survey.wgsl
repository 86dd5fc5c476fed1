// What a legend needs to know of a field: an even sample of its values, and which labels occur.
#include "gpu/dispatch.wgsl"
#include "viewer/values.wgsl" as surveyed

// A hash table of labels. Zero marks a free slot, so the word after the slots tells whether the label 0 occurs.
const LABEL_SLOTS = 1024u;
const MAX_PROBES = 32u;

struct Params {
  count: u32,
  samples: u32,
}

var<uniform> params: Params;
var<storage, read_write> samples: array<f32>;
var<storage, read_write> labels: array<atomic<u32>>;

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
fn findLabels(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index >= params.count) { return; }
  let label = surveyedLabelAt(index);
  if (label == 0u) {
    if (atomicLoad(&labels[LABEL_SLOTS]) == 0u) { atomicStore(&labels[LABEL_SLOTS], 1u); }
    return;
  }
  let first = (label * 0x9e3779b1u) >> 16u;
  for (var probe = 0u; probe < MAX_PROBES;) {
    let slot = (first + probe) % LABEL_SLOTS;
    let held = atomicLoad(&labels[slot]);
    if (held == label) { return; }
    if (held != 0u) {
      probe++;
    } else if (atomicCompareExchangeWeak(&labels[slot], 0u, label).exchanged) {
      return;
    }
  }
}
