// Turns a byte for each voxel into a bit.
#include "gpu/dispatch.wgsl"

struct Params {
  firstWord: u32,
  words: u32,
}

var<uniform> params: Params;
var<storage, read> flags: array<u32>;
var<storage, read_write> mask: array<u32>;

@compute @workgroup_size(GROUP)
fn packFlags(@builtin(global_invocation_id) id: vec3u) {
  let word = threadIndex(id);
  if (word >= params.words) { return; }
  var bits = 0u;
  for (var bit = 0u; bit < 32u; bit++) {
    bits |= u32(extractBits(flags[word * 8u + bit / 4u], bit % 4u * 8u, 8u) != 0u) << bit;
  }
  mask[params.firstWord + word] = bits;
}
