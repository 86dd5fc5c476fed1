// Samples a channel at an array of positions. Each layer of the grid adds the corners that it holds, one after another.
#include "gpu/dispatch.wgsl"
#include "tree/closed-band.wgsl" as layer

// Where the corners that no earlier pass took get their values.
const FROM_LAYER = 0u;
const FROM_BAND = 1u;
const FROM_ROW = 2u;
override SOURCE: u32;

struct Params {
  count: u32,
  components: u32,
  spanBits: u32,
  // The words between rows. Zero gives every voxel the first.
  stride: u32,
}

struct Place {
  // The lowest of the eight corners.
  voxel: vec3i,
  // A bit for each corner that has been added.
  taken: u32,
  share: vec3f,
}

var<uniform> params: Params;
var<storage, read_write> places: array<Place>;
var<storage, read> rows: array<u32>;
var<storage, read_write> results: array<u32>;

@compute @workgroup_size(GROUP)
fn addCorners(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index >= params.count) { return; }
  var place = places[index];
  for (var corner = 0u; corner < 8u; corner++) {
    let side = childAt(corner, 1u);
    let weights = select(1.0 - place.share, place.share, side == vec3i(1));
    let weight = weights.x * weights.y * weights.z;
    if (weight == 0.0 || (place.taken & (1u << corner)) != 0u) { continue; }
    var row = 0u;
    if (SOURCE == FROM_LAYER) { row = layerFindVoxel((place.voxel + side) >> vec3u(params.spanBits)); }
    if (SOURCE == FROM_BAND && layerValueAt(place.voxel + side) >= 0.0) { row = NONE; }
    if (row == NONE) { continue; }
    place.taken |= 1u << corner;
    for (var component = 0u; component < params.components; component++) {
      let at = index * params.components + component;
      let word = rows[row * params.stride + component];
      // A lone corner is copied, so it may be of any type.
      results[at] = select(bitcast<u32>(bitcast<f32>(results[at]) + bitcast<f32>(word) * weight), word, all(place.share == vec3f()));
    }
  }
  places[index].taken = place.taken;
}
