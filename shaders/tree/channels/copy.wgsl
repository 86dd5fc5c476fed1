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

// Loading several words before storing any keeps enough reads in flight to use the memory's bandwidth.
const THREAD_WORDS = 4u;

@compute @workgroup_size(GROUP)
fn copyValues(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let words = (groupIndex(group) * THREAD_WORDS + vec4u(0u, 1u, 2u, 3u)) * GROUP + lane;
  let rows = min(words, vec4u(params.words - 1u)) / params.components;
  let parts = words - rows * params.components;
  let lenders = vec4u(ranks[rows.x], ranks[rows.y], ranks[rows.z], ranks[rows.w]);
  let isLent = lenders < vec4u(select(BORROWED, NONE, params.borrows != 0u));
  let places = select(vec4u(), (lenders & vec4u(~BORROWED)) * params.components + parts, isLent);
  let lent = vec4u(values[places.x], values[places.y], values[places.z], values[places.w]);
  for (var i = 0u; i < THREAD_WORDS; i++) {
    if (words[i] >= params.words) { return; }
    if (isLent[i]) {
      result[words[i]] = lent[i];
    } else if (params.overlays == 0u) {
      result[words[i]] = params.fallback[parts[i] % 4u];
    }
  }
}
