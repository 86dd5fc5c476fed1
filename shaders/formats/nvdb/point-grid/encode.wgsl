// A point in each of NanoVDB's encodings. All arithmetic is integer or exact, so every GPU gives the same bits.
#include "ops/points/points.wgsl"

// The order of POINT_ENCODINGS.
const POINT_ID = 0u;
const WORLD64 = 1u;
const WORLD32 = 2u;
const GRID64 = 3u;
const GRID32 = 4u;
const VOXEL32 = 5u;
const VOXEL16 = 6u;
const VOXEL8 = 7u;
override ENCODING: u32;

struct Encoder {
  // A 32-bit fixed-point estimate of the place in the voxel, from 0 to 1: (units - firstUnit) * perUnit + firstPlace.
  firstUnit: vec3u,
  unitsPerFloat32: vec3f,
  unit: vec3i,
  perUnitHigh: vec3u,
  perUnitLow: vec3u,
  firstPlace: vec3u,
  // The most by which that estimate, times the largest code, can be wrong.
  margin: vec3u,
  // The same for a coordinate that is a whole number of units, as most float32 ones are.
  wholeMargin: vec3u,
  // Each row holds two float64 numbers for one axis. The inverse of the voxel size is rounded to float32.
  originAndInverse: array<vec4u, 3>,
  shiftAndLargestCode: array<vec4u, 3>,
}

var<uniform> encoder: Encoder;

fn indexCoordinate(grid: Float64, axis: u32) -> Float64 {
  let shift = encoder.shiftAndLargestCode[axis].xy;
  if (isZero64(shift)) { return grid; }
  return addFloat64(grid, negateFloat64(shift));
}

// From -0.5 to 0.5.
fn offsetInVoxel(point: StoredPoint, axis: u32) -> Float64 {
  let grid = gridCoordinate(point, axis);
  let voxel = floorFloat64(addFloat64(grid, FLOAT64_HALF), 0) - chunk.shift[axis];
  return addFloat64(indexCoordinate(grid, axis), negateFloat64(float64FromInt(voxel)));
}

fn unitsOf(point: StoredPoint, axis: u32) -> u32 {
  if (FORMAT == INT32_POINTS) { return point.high[axis]; }
  if (FORMAT == FLOAT64_POINTS) { return u32(floorFloat64(worldCoordinate(point, axis), encoder.unit[axis])); }
  return u32(i32(floor(bitcast<f32>(point.high[axis]) * encoder.unitsPerFloat32[axis])));
}

fn marginOf(point: StoredPoint, axis: u32) -> u32 {
  let units = abs(bitcast<f32>(point.high[axis])) * encoder.unitsPerFloat32[axis];
  // From 2^23 on, a float32 has no fraction.
  return select(encoder.margin[axis], encoder.wholeMargin[axis], FORMAT == FLOAT32_POINTS && units >= 0x1p23f);
}

// The estimated code, or -1 if the point is too near a step between two codes.
fn estimateCode(point: StoredPoint, axis: u32, largest: u32) -> i32 {
  let units = unitsOf(point, axis) - encoder.firstUnit[axis];
  let place = units * encoder.perUnitHigh[axis] + multiplyWide(units, encoder.perUnitLow[axis]).y + encoder.firstPlace[axis];
  let scaled = multiplyWide(place, largest);
  return select(-1, i32(scaled.y), min(scaled.x, ~scaled.x) > marginOf(point, axis));
}

// trunc(largest * (offset + 0.5)), exactly as float64 evaluates it.
fn voxelCodes(point: StoredPoint, largest: u32) -> vec3u {
  var codes = vec3i(estimateCode(point, 0u, largest), estimateCode(point, 1u, largest), estimateCode(point, 2u, largest));
  var unsure = dot(vec3u(codes < vec3i()), vec3u(1u, 2u, 4u));
  for (; unsure != 0u; unsure &= unsure - 1u) {
    let axis = firstTrailingBit(unsure);
    let scaled = multiplyFloat64(addFloat64(offsetInVoxel(point, axis), FLOAT64_HALF), encoder.shiftAndLargestCode[axis].zw);
    codes = select(codes, vec3i(max(floorFloat64(scaled, 0), 0)), vec3u(0u, 1u, 2u) == vec3u(axis));
  }
  return vec3u(codes);
}

// One coordinate in a floating-point encoding. A float32 takes the first word.
fn encodeFloat(point: StoredPoint, axis: u32) -> vec2u {
  if (ENCODING == WORLD64) { return worldCoordinate(point, axis); }
  if (ENCODING == GRID64) { return indexCoordinate(gridCoordinate(point, axis), axis); }
  var value: Float64;
  if (ENCODING == WORLD32) {
    value = worldCoordinate(point, axis);
  } else if (ENCODING == VOXEL32) {
    value = offsetInVoxel(point, axis);
  } else {
    // NanoVDB multiplies in float32 here.
    let map = encoder.originAndInverse[axis];
    let fromOrigin = float64ToFloat32Bits(addFloat64(worldCoordinate(point, axis), negateFloat64(map.xy)));
    value = multiplyFloat64(float64FromFloat32Bits(fromOrigin), map.zw);
  }
  return vec2u(float64ToFloat32Bits(value), 0u);
}

// The encoded point's words, with zeros after its last byte.
fn encodePoint(point: StoredPoint, record: u32) -> array<u32, 6> {
  var words = array<u32, 6>();
  if (ENCODING == POINT_ID) {
    words[0] = record;
  } else if (ENCODING == VOXEL8) {
    words[0] = dot(voxelCodes(point, 0xffu), vec3u(1u, 0x100u, 0x10000u));
  } else if (ENCODING == VOXEL16) {
    let codes = voxelCodes(point, 0xffffu);
    words[0] = codes.x | (codes.y << 16u);
    words[1] = codes.z;
  } else if (ENCODING == WORLD32 && FORMAT == FLOAT32_POINTS) {
    words = array(point.high.x, point.high.y, point.high.z, 0u, 0u, 0u);
  } else {
    let width = select(1u, 2u, ENCODING == WORLD64 || ENCODING == GRID64);
    for (var axis = 0u; axis < 3u; axis++) {
      let value = encodeFloat(point, axis);
      words[axis * width] = value.x;
      words[axis * width + 1u] = value.y;
    }
  }
  return words;
}
