// For each upper node, whether its first corner is inside a level set, then whether its last is.
#include "gpu/dispatch.wgsl"
#include "formats/nvdb/flood.wgsl"

struct Params {
  corners: u32,
}

var<uniform> params: Params;
var<storage, read_write> ends: array<u32>;

@compute @workgroup_size(GROUP)
fn findEnds(@builtin(global_invocation_id) id: vec3u) {
  let corner = threadIndex(id);
  if (corner < params.corners) { ends[corner] = u32(endIsInside(UPPER, corner / 2u, corner % 2u == 1u)); }
}
