// Copies x, y, z from a buffer of the caller's, and measures them on the way.
#include "gpu/dispatch.wgsl"

const THREAD_POINTS = 8u;
const NOT_A_NUMBER = 0x7fc00000u;

struct Params {
  count: u32,
  // In words.
  offset: u32,
  stride: u32,
  isFloat: u32,
}

var<uniform> params: Params;
var<storage, read> given: array<u32>;
var<storage, read_write> positions: array<u32>;
// The complements of the three least keys, the three greatest keys, and how many points are not finite.
var<storage, read_write> measures: array<atomic<u32>, 7>;
var<workgroup> ofGroup: array<atomic<u32>, 7>;

@compute @workgroup_size(GROUP)
fn adoptPoints(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  var low = vec3u();
  var high = vec3u();
  let first = groupIndex(group) * GROUP * THREAD_POINTS;
  for (var point = first + lane; point < min(first + GROUP * THREAD_POINTS, params.count); point += GROUP) {
    let at = params.offset + point * params.stride;
    var words = vec3u(given[at], given[at + 1u], given[at + 2u]);
    if (params.isFloat != 0u && any((words & vec3u(0x7f800000u)) == vec3u(0x7f800000u))) {
      words.x = NOT_A_NUMBER;
      atomicAdd(&ofGroup[6], 1u);
    } else {
      // Unsigned keys in the order of the numbers.
      let keys = words ^ vec3u(0x80000000u) ^ ((words >> vec3u(31u)) * params.isFloat * 0x7fffffffu);
      low = max(low, ~keys);
      high = max(high, keys);
    }
    for (var axis = 0u; axis < 3u; axis++) { positions[point * 3u + axis] = words[axis]; }
  }
  for (var axis = 0u; axis < 3u; axis++) {
    atomicMax(&ofGroup[axis], low[axis]);
    atomicMax(&ofGroup[axis + 3u], high[axis]);
  }
  workgroupBarrier();
  if (lane < 6u) { atomicMax(&measures[lane], atomicLoad(&ofGroup[lane])); }
  if (lane == 6u) { atomicAdd(&measures[6], atomicLoad(&ofGroup[6])); }
}
