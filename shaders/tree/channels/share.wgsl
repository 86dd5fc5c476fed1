// Divides each total, which has been copied to all the parts of its voxel, among those parts.
#include "tree/channels/each-voxel.wgsl"
#include "tree/channels/index-map.wgsl"

struct Params {
  // A power of two, and at least half the parts that a voxel has along any axis.
  reach: i32,
  components: u32,
  isFloat: u32,
}

var<uniform> params: Params;
var<uniform> toWhole: IndexMap;
var<storage, read_write> totals: array<u32>;

fn visitVoxel(voxel: vec3i, rank: u32) {
  var parts = 1u;
  var place = 0u;
  var hash = 0u;
  for (var axis = 0u; axis < 3u; axis++) {
    let whole = mapAxis(toWhole, voxel[axis], axis);
    var first = voxel[axis];
    var last = first;
    for (var stride = params.reach; stride > 0; stride >>= 1u) {
      let isMapped = u32(first - toWhole.start[axis]) >= u32(stride);
      if (isMapped && mapAxis(toWhole, first - stride, axis) == whole) { first -= stride; }
      if (mapAxis(toWhole, last + stride, axis) == whole) { last += stride; }
    }
    parts *= u32(last - first + 1);
    place = place * u32(last - first + 1) + u32(voxel[axis] - first);
    hash = (hash ^ u32(whole)) * 0x9e3779b1u;
    hash ^= hash >> 15u;
  }
  // Other parts of each voxel get what is left over, so that no corner is favoured.
  let turn = (place + hash % parts) % parts;
  for (var at = rank * params.components; at < (rank + 1u) * params.components; at++) {
    let total = totals[at];
    totals[at] = select(total / parts + u32(turn < total % parts), bitcast<u32>(bitcast<f32>(total) / f32(parts)), params.isFloat != 0u);
  }
}
