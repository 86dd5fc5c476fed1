// Takes distances or vectors through an affine map, in float64, so that every GPU agrees and doubles lose nothing.
#include "gpu/dispatch.wgsl"
#include "tree/channels/originals.wgsl"

struct Params {
  // The words of each row's three factors and its shift.
  lows: array<vec4u, 3>,
  highs: array<vec4u, 3>,
  // For a row that only takes one component or its negative: that column, counted from 1, with that sign. Otherwise 0.
  picks: vec3i,
  words: u32,
  components: u32,
  isInteger: u32,
  hasOriginals: u32,
}

var<uniform> params: Params;
var<storage, read> values: array<u32>;
var<storage, read> originals: array<Float64>;
var<storage, read_write> result: array<u32>;
var<storage, read_write> exactResult: array<Float64>;

fn valueAt(at: u32) -> Float64 {
  if (params.isInteger != 0u) { return float64FromInt(i32(values[at])); }
  if (params.hasOriginals != 0u) { return exactFloat(values[at], originals[at]); }
  return widenedFloat(values[at]);
}

fn entryAt(row: u32, column: u32) -> Float64 {
  return Float64(params.lows[row][column], params.highs[row][column]);
}

fn isZeroFloat64(value: Float64) -> bool {
  return isZero64(value & vec2u(~0u, ~SIGN_BIT));
}

fn mapped(first: u32, row: u32) -> Float64 {
  var sum = entryAt(row, 3u);
  for (var column = 0u; column < params.components; column++) {
    let factor = entryAt(row, column);
    if (isZeroFloat64(factor)) { continue; }
    let value = valueAt(first + column);
    if (!isFiniteFloat64(value)) { return value ^ vec2u(0u, factor.y & SIGN_BIT); }
    sum = addFloat64(sum, multiplyFloat64(factor, value));
  }
  return sum;
}

@compute @workgroup_size(GROUP)
fn moveValues(@builtin(global_invocation_id) id: vec3u) {
  let at = threadIndex(id);
  if (at >= params.words) { return; }
  let row = at % params.components;
  let pick = params.picks[row];
  var value: Float64;
  if (pick != 0 && params.isInteger == 0u) {
    // A zero keeps its sign and a NaN its bits, so a quarter turn and its inverse give back what there was.
    let source = at - row + u32(abs(pick)) - 1u;
    value = valueAt(source);
    let flip = select(0u, SIGN_BIT, pick < 0 && !isZeroFloat64(value));
    value.y ^= flip;
    result[at] = values[source] ^ flip;
  } else {
    value = mapped(at - row, row);
    result[at] = select(nearestFloat(value), u32(floorFloat64(addFloat64(value, FLOAT64_HALF), 0)), params.isInteger != 0u);
  }
  if (params.hasOriginals != 0u) { exactResult[at] = value; }
}
