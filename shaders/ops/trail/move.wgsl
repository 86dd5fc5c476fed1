// The positions of a chunk as float64, after an affine map of all its points or of some.
#include "gpu/dispatch.wgsl"
#include "ops/points/points.wgsl"
#include "tree/nodes.wgsl"

struct Params {
  // For each axis, three factors and a translation.
  rows: array<vec4u, 6>,
  movesAll: u32,
}

var<uniform> params: Params;
// Unless all move, those that have a rank do.
var<storage, read> ranks: array<u32>;
var<storage, read_write> moved: array<Float64>;

@compute @workgroup_size(GROUP)
fn movePoints(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index >= chunk.count) { return; }
  let point = loadPoint(index);
  var position: array<Float64, 3>;
  for (var axis = 0u; axis < 3u; axis++) { position[axis] = worldCoordinate(point, axis); }
  let moves = params.movesAll != 0u || ranks[index] != NONE;
  for (var axis = 0u; axis < 3u; axis++) {
    var value = position[axis];
    if (moves) {
      value = Float64();
      for (var term = 0u; term < 3u; term++) {
        let pair = params.rows[2u * axis + term / 2u];
        value = addFloat64(value, multiplyFloat64(select(pair.xy, pair.zw, term == 1u), position[term]));
      }
      value = addFloat64(value, params.rows[2u * axis + 1u].zw);
    }
    moved[3u * index + axis] = select(value, Float64(0u, 0x7fffffffu), isSkipped(point));
  }
}
