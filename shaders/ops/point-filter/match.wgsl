// Marks the records whose value lies outside some ranges, or those whose value lies inside.
#include "gpu/dispatch.wgsl"
#include "ops/points/record-bits.wgsl" as removed
#include "ops/points/value.wgsl"

struct Params {
  rangeCount: u32,
  keepsMatches: u32,
}

// Both ends belong to it.
struct Range {
  low: Float64,
  high: Float64,
}

var<uniform> params: Params;
// Ascending, and apart from each other.
var<storage, read> ranges: array<Range>;

// Orders as the numbers do, with both zeros as one.
fn keyOf(value: Float64) -> vec2u {
  let size = value & Float64(~0u, ~SIGN_BIT);
  let middle = vec2u(0u, SIGN_BIT);
  return select(add64(middle, size), subtract64(middle, size), value.y >= SIGN_BIT);
}

fn matches(value: Float64) -> bool {
  let key = keyOf(value);
  var first = 0u;
  var end = params.rangeCount;
  while (first < end) {
    let middle = (first + end) / 2u;
    if (less64(keyOf(ranges[middle].high), key)) { first = middle + 1u; } else { end = middle; }
  }
  return first < params.rangeCount && !less64(key, keyOf(ranges[first].low)) && !isNanFloat64(value);
}

@compute @workgroup_size(GROUP)
fn markUnwanted(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index < chunk.count && matches(recordValue(index)) != (params.keepsMatches != 0u)) { removedAdd(index); }
}
