// floor(a * index + b) along each axis, in fixed point, so that every GPU agrees. See `indexMap`.
#include "gpu/uint64.wgsl"

struct IndexMap {
  // No index below this may be mapped. It goes to `base`, plus the fraction `phase`.
  start: vec3i,
  base: vec3i,
  phase: vec3u,
  // The slope: its whole part, and 64 bits of fraction.
  whole: vec3u,
  high: vec3u,
  low: vec3u,
}

fn mapAxis(map: IndexMap, index: i32, axis: u32) -> i32 {
  let steps = u32(index - map.start[axis]);
  var moved = steps * map.whole[axis];
  if (map.high[axis] != 0u) {
    let fraction = add64(vec2u(multiplyWide(steps, map.low[axis]).y, 0u), vec2u(map.phase[axis], 0u));
    moved += add64(multiplyWide(steps, map.high[axis]), fraction).y;
  }
  return map.base[axis] + i32(moved);
}

fn mapIndex(map: IndexMap, index: vec3i) -> vec3i {
  return vec3i(mapAxis(map, index.x, 0u), mapAxis(map, index.y, 1u), mapAxis(map, index.z, 2u));
}
