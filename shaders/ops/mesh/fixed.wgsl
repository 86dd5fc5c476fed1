// Fixed-point geometry. Integers give the same answer on every GPU, and keep their precision across a large triangle.
#include "gpu/uint64.wgsl"

// Two's complement, as (low word, high word).
alias Int64 = vec2u;

// Positions count 2^-12 voxel, and the components of a unit vector 2^-30.
const POSITION_BITS = 12u;
const UNIT_BITS = 30u;
const VOXEL = 1i << POSITION_BITS;

fn multiplySigned(a: i32, b: i32) -> Int64 {
  let product = multiplyWide(u32(a), u32(b));
  return Int64(product.x, product.y - u32((a >> 31u) & b) - u32((b >> 31u) & a));
}

fn isNegative64(a: Int64) -> bool {
  return i32(a.y) < 0;
}

// The bits that a magnitude takes.
fn width64(a: Int64) -> u32 {
  return 64u - leadingZeros64(a ^ vec2u(u32(i32(a.y) >> 31u)));
}

// floor(a / 2^count), which must fit 32 bits.
fn narrow(a: Int64, count: u32) -> i32 {
  return select(i32(shiftRight64(a, count).x), i32(a.y) >> (count & 31u), count >= 32u);
}

fn multiplyFixed(a: i32, b: i32, bits: u32) -> i32 {
  return narrow(multiplySigned(a, b), bits);
}

fn dotWide(a: vec3i, b: vec3i) -> Int64 {
  return add64(add64(multiplySigned(a.x, b.x), multiplySigned(a.y, b.y)), multiplySigned(a.z, b.z));
}

fn crossWide(a: vec2i, b: vec2i) -> Int64 {
  return subtract64(multiplySigned(a.x, b.y), multiplySigned(a.y, b.x));
}

// The direction of the cross product, to 30 bits. It is zero only for parallel vectors.
fn crossDirection(a: vec3i, b: vec3i) -> vec3i {
  let x = crossWide(a.yz, b.yz);
  let y = crossWide(a.zx, b.zx);
  let z = crossWide(a.xy, b.xy);
  let excess = max(max(max(width64(x), width64(y)), width64(z)), 30u) - 30u;
  return vec3i(narrow(x, excess), narrow(y, excess), narrow(z, excess));
}

fn crossOfUnits(a: vec3i, b: vec3i) -> vec3i {
  return vec3i(narrow(crossWide(a.yz, b.yz), UNIT_BITS), narrow(crossWide(a.zx, b.zx), UNIT_BITS), narrow(crossWide(a.xy, b.xy), UNIT_BITS));
}

fn isZero(a: vec3i) -> bool {
  return (a.x | a.y | a.z) == 0;
}

// The unit vector along one that is not zero.
fn unitOf(direction: vec3i) -> vec3i {
  let size = abs(direction);
  let scaled = (direction << vec3u(countLeadingZeros(u32(size.x | size.y | size.z)) - 1u)) >> vec3u(1u);
  // Newton's method for 1 / sqrt(square), with 29 fraction bits. The square lies from 1/4 to 3.
  let square = narrow(dotWide(scaled, scaled), 31u);
  var inverse = select(3i << 27u, 11i << 26u, square < (1i << 29u));
  for (var round = 0; round < 5; round++) {
    let product = multiplyFixed(multiplyFixed(square, inverse, 29u), inverse, 29u);
    inverse = multiplyFixed(inverse, (3i << 29u) - product, 30u);
  }
  return vec3i(multiplyFixed(scaled.x, inverse, 29u), multiplyFixed(scaled.y, inverse, 29u), multiplyFixed(scaled.z, inverse, 29u));
}
