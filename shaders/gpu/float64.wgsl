// IEEE 754 binary64 in integer arithmetic, rounded to nearest even, for finite values. WGSL has no f64, and its f32 may
// be fused or reordered, so this is the only way to get the same answer on every GPU.
#include "gpu/uint64.wgsl"

// The bits of a float64, as (low word, high word).
alias Float64 = vec2u;

const SIGN_BIT = 0x80000000u;
const FLOAT64_HALF = Float64(0u, 0x3fe00000u);

// The value is significand * 2^exponent.
struct Unpacked {
  significand: vec2u,
  exponent: i32,
}

fn unpackFloat64(value: Float64) -> Unpacked {
  let biased = (value.y >> 20u) & 0x7ffu;
  let leading = select(0u, 0x100000u, biased != 0u);
  return Unpacked(vec2u(value.x, (value.y & 0xfffffu) | leading), i32(max(biased, 1u)) - 1075);
}

// Keeps a trace of lost bits in the lowest one, which is all that rounding needs of them.
fn shiftRightSticky(a: vec2u, count: u32) -> vec2u {
  let kept = shiftRight64(a, count);
  return vec2u(kept.x | u32(any(shiftLeft64(kept, count) != a)), kept.y);
}

// The bits, without a sign, of the nearest float with `fractionBits` stored bits and this exponent bias.
fn roundToFloat(significand: vec2u, exponent: i32, fractionBits: u32, bias: i32) -> vec2u {
  if (isZero64(significand)) { return vec2u(); }
  let zeros = leadingZeros64(significand);
  let biased = exponent + 63 - i32(zeros) + bias;
  // Two more bits than are kept: the half, and whether anything lies below it.
  let guarded = shiftRightSticky(shiftLeft64(significand, zeros), 61u - fractionBits + u32(max(1 - biased, 0)));
  let roundsUp = (guarded.x & 2u) != 0u && (guarded.x & 5u) != 0u;
  let rounded = add64(shiftRight64(guarded, 2u), vec2u(u32(roundsUp), 0u));
  // The leading one, and any carry from rounding, add themselves to the exponent field.
  return add64(rounded, shiftLeft64(vec2u(u32(max(biased - 1, 0)), 0u), fractionBits));
}

fn packFloat64(signBit: u32, significand: vec2u, exponent: i32) -> Float64 {
  return roundToFloat(significand, exponent, 52u, 1023) | vec2u(0u, signBit);
}

fn float64FromInt(value: i32) -> Float64 {
  return packFloat64(u32(value) & SIGN_BIT, vec2u(u32(abs(value)), 0u), 0);
}

fn float64FromFloat32Bits(bits: u32) -> Float64 {
  let biased = (bits >> 23u) & 0xffu;
  if (biased == 0u) { return packFloat64(bits & SIGN_BIT, vec2u(bits & 0x7fffffu, 0u), -149); }
  return Float64(bits << 29u, (bits & SIGN_BIT) | (((bits & ~SIGN_BIT) >> 3u) + (896u << 20u)));
}

// The value must lie within float32's range.
fn float64ToFloat32Bits(value: Float64) -> u32 {
  let parts = unpackFloat64(value);
  return roundToFloat(parts.significand, parts.exponent, 23u, 127).x | (value.y & SIGN_BIT);
}

fn negateFloat64(value: Float64) -> Float64 {
  return value ^ vec2u(0u, SIGN_BIT);
}

fn addFloat64(a: Float64, b: Float64) -> Float64 {
  let swap = less64(a & vec2u(~0u, ~SIGN_BIT), b & vec2u(~0u, ~SIGN_BIT));
  let larger = select(a, b, swap);
  let big = unpackFloat64(larger);
  let small = unpackFloat64(select(b, a, swap));
  let first = shiftLeft64(big.significand, 10u);
  let second = shiftRightSticky(shiftLeft64(small.significand, 10u), u32(big.exponent - small.exponent));
  let sum = select(add64(first, second), subtract64(first, second), ((a.y ^ b.y) & SIGN_BIT) != 0u);
  let signBit = select(larger.y, a.y & b.y, isZero64(sum)) & SIGN_BIT;
  return packFloat64(signBit, sum, big.exponent - 10);
}

fn multiplyFloat64(a: Float64, b: Float64) -> Float64 {
  let first = unpackFloat64(a);
  let second = unpackFloat64(b);
  let zeros = vec2u(leadingZeros64(first.significand), leadingZeros64(second.significand));
  let p = shiftLeft64(first.significand, zeros.x);
  let q = shiftLeft64(second.significand, zeros.y);
  let low = multiplyWide(p.x, q.x);
  let cross = add64(multiplyWide(p.y, q.x), vec2u(low.y, 0u));
  let middle = add64(multiplyWide(p.x, q.y), vec2u(cross.x, 0u));
  let high = add64(add64(multiplyWide(p.y, q.y), vec2u(cross.y, 0u)), vec2u(middle.y, 0u));
  let sticky = vec2u(u32((low.x | middle.x) != 0u), 0u);
  return packFloat64((a.y ^ b.y) & SIGN_BIT, high | sticky, first.exponent + second.exponent + 64 - i32(zeros.x + zeros.y));
}

// floor(value / 2^unit), wrapped to 32 bits. The quotient must be below 2^53.
fn floorFloat64(value: Float64, unit: i32) -> i32 {
  let parts = unpackFloat64(value);
  let count = u32(unit - parts.exponent);
  let whole = shiftRight64(parts.significand, count);
  let inexact = any(shiftLeft64(whole, count) != parts.significand);
  return select(i32(whole.x), -i32(whole.x) - i32(inexact), value.y >= SIGN_BIT);
}
