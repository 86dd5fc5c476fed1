// Writes the colours that points were painted into their attributes.
#include "gpu/dispatch.wgsl"
#include "tree/channels/uncolored.wgsl"

struct Params {
  count: u32,
  stride: u32,
  // From a byte to a colour as the attributes store it.
  scale: u32,
  // For a point that nothing painted, or zero if it keeps its own.
  unpainted: u32,
  // Such a point stays without a colour instead.
  leavesGaps: u32,
}

var<uniform> params: Params;
var<storage, read> paint: array<u32>;
var<storage, read_write> attributes: array<u32>;

@compute @workgroup_size(GROUP)
fn recolorPoints(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index >= params.count) { return; }
  let color = select(params.unpainted, paint[index], paint[index] != 0u);
  if (color == 0u) { return; }
  var stored = ((vec3u(color) >> vec3u(0u, 8u, 16u)) & vec3u(255u)) * params.scale;
  if (paint[index] == 0u && params.leavesGaps != 0u) { stored = uncolored(); }
  let first = index * params.stride;
  attributes[first] = stored.x | (stored.y << 16u);
  attributes[first + 1u] = (attributes[first + 1u] & 0xffff0000u) | stored.z;
}
