// Gives every voxel of a channel the same value, or every component of a voxel the same number.
#include "gpu/dispatch.wgsl"

struct Params {
  words: u32,
  components: u32,
}

var<uniform> params: Params;
var<storage, read> row: array<u32>;
var<storage, read_write> result: array<u32>;

@compute @workgroup_size(GROUP)
fn fillRows(@builtin(global_invocation_id) id: vec3u) {
  let word = threadIndex(id);
  if (word < params.words) { result[word] = row[word % params.components]; }
}

@compute @workgroup_size(GROUP)
fn repeatWords(@builtin(global_invocation_id) id: vec3u) {
  let word = threadIndex(id);
  if (word < params.words) { result[word] = row[word / params.components]; }
}
