// Linear functions of the voxels of a tile, in units of 2^-20 voxel. They start from a 64-bit product at the tile's low
// corner, so 32 bits serve within it however large the triangle is.
#include "ops/mesh/tile.wgsl"

const RAMP_BITS = 20u;
// Values beyond 512 voxels are cut off, which no tile is large enough to notice.
const RAMP_LIMIT = 1i << 29u;

// The steps along x, y and z, and the value at the low corner.
alias Ramp = vec4i;

struct ThreeRamps {
  x: vec3i,
  y: vec3i,
  z: vec3i,
  start: vec3i,
}

// How far the tile's voxels lie from a point, along a vector no longer than a unit.
fn rampFrom(point: vec3i, direction: vec3i, tile: Tile) -> Ramp {
  const EXCESS = UNIT_BITS + POSITION_BITS - RAMP_BITS;
  let wide = dotWide(direction, positionOf(tile.low) - point);
  let isNear = abs(i32(wide.y)) < (RAMP_LIMIT >> (32u - EXCESS));
  let start = select(select(RAMP_LIMIT, -RAMP_LIMIT, isNegative64(wide)), narrow(wide, EXCESS), isNear);
  return Ramp((direction + (1i << (UNIT_BITS - RAMP_BITS - 1u))) >> vec3u(UNIT_BITS - RAMP_BITS), start);
}

fn rampAt(ramp: Ramp, offset: vec3i) -> i32 {
  return ramp.w + dot(ramp.xyz, offset);
}

fn threeRamps(a: Ramp, b: Ramp, c: Ramp) -> ThreeRamps {
  return ThreeRamps(vec3i(a.x, b.x, c.x), vec3i(a.y, b.y, c.y), vec3i(a.z, b.z, c.z), vec3i(a.w, b.w, c.w));
}

fn rampsAt(ramps: ThreeRamps, offset: vec3i) -> vec3i {
  return ramps.start + ramps.x * offset.x + ramps.y * offset.y + ramps.z * offset.z;
}

fn absoluteSum(a: vec3i) -> i32 {
  return dot(abs(a), vec3i(1));
}

// The first and last z of a row of the tile at which `height` may be within `reach` of zero.
fn rowRange(tile: Tile, height: Ramp, reach: i32, row: vec2i) -> vec2i {
  let start = f32(rampAt(height, vec3i(row - tile.low.xy, 0)));
  let ends = (vec2f(-1.0, 1.0) * f32(reach + 1024) - start) / f32(select(height.z, 1, height.z == 0));
  let depth = f32(tile.high.z - tile.low.z);
  return tile.low.z + vec2i(vec2f(ceil(clamp(min(ends.x, ends.y), 0.0, depth + 1.0)), floor(clamp(max(ends.x, ends.y), -1.0, depth))));
}
