// Between the 32-bit values of a channel and its 64-bit originals: see `exactSchema`.
#include "gpu/float64.wgsl"

const INFINITY = 0x7f800000u;
const FLOAT64_INFINITY = 0x7ff00000u;

fn isFiniteFloat64(value: Float64) -> bool {
  return (value.y & FLOAT64_INFINITY) != FLOAT64_INFINITY;
}

fn isNanFloat64(value: Float64) -> bool {
  return less64(vec2u(0u, FLOAT64_INFINITY), value & vec2u(~0u, ~SIGN_BIT));
}

// From 2^128 on there is only infinity, or NaN.
fn fitsFloat32(value: Float64) -> bool {
  return (value.y & ~SIGN_BIT) < 0x47f00000u;
}

fn widenedFloat(word: u32) -> Float64 {
  return float64FromFloat32Bits(word) | vec2u(0u, select(0u, FLOAT64_INFINITY, (word & INFINITY) == INFINITY));
}

fn nearestFloat(value: Float64) -> u32 {
  if (fitsFloat32(value)) { return float64ToFloat32Bits(value); }
  return (value.y & SIGN_BIT) | INFINITY | select(0u, 0x400000u, isNanFloat64(value));
}

fn roundsTo(original: Float64, word: u32) -> bool {
  if (!fitsFloat32(original)) { return (word & INFINITY) == INFINITY; }
  return float64ToFloat32Bits(original) == word;
}

// The original, wherever nothing has changed the value since it was rounded.
fn exactFloat(word: u32, original: Float64) -> Float64 {
  return select(widenedFloat(word), original, roundsTo(original, word));
}
