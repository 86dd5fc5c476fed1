// Takes the rows of a channel from a buffer of the caller's, in which they follow a list of voxels or the ranks.
#include "gpu/dispatch.wgsl"
#include "tree/tree.wgsl" as tree

struct Params {
  count: u32,
  components: u32,
  // In words.
  offset: u32,
  stride: u32,
  followsList: u32,
}

var<uniform> params: Params;
var<storage, read> listed: array<i32>;
// For each rank, the last place in the list that has its voxel.
var<storage, read_write> lastPlaces: array<atomic<u32>>;
var<storage, read> places: array<u32>;
var<storage, read> given: array<u32>;
var<storage, read_write> values: array<u32>;

@compute @workgroup_size(GROUP)
fn findPlaces(@builtin(global_invocation_id) id: vec3u) {
  let place = threadIndex(id);
  if (place >= params.count) { return; }
  let at = params.offset + place * params.stride;
  atomicMax(&lastPlaces[treeFindVoxel(vec3i(listed[at], listed[at + 1u], listed[at + 2u]))], place);
}

@compute @workgroup_size(GROUP)
fn takeRows(@builtin(global_invocation_id) id: vec3u) {
  let word = threadIndex(id);
  var row = word / params.components;
  if (row >= params.count) { return; }
  if (params.followsList != 0u) { row = places[row]; }
  values[word] = given[params.offset + row * params.stride + word % params.components];
}
