// Fills a channel from another, given the source's rank for each voxel.
#include "tree/channels/borrowed.wgsl"
#include "gpu/dispatch.wgsl"
#include "tree/nodes.wgsl"

struct Params {
  // For a voxel with no source, unless `overlays` leaves it as it is. A tensor's columns all have the same.
  fallback: vec4u,
  words: u32,
  components: u32,
  overlays: u32,
  borrows: u32,
}

var<uniform> params: Params;
var<storage, read> ranks: array<u32>;
var<storage, read> values: array<u32>;
var<storage, read_write> result: array<u32>;

@compute @workgroup_size(GROUP)
fn copyValues(@builtin(global_invocation_id) id: vec3u) {
  let word = threadIndex(id);
  if (word >= params.words) { return; }
  let rank = ranks[word / params.components];
  if (rank < select(BORROWED, NONE, params.borrows != 0u)) {
    result[word] = values[(rank & ~BORROWED) * params.components + word % params.components];
  } else if (params.overlays == 0u) {
    result[word] = params.fallback[word % params.components % 4u];
  }
}
