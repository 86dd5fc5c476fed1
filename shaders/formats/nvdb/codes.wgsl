#include "formats/nvdb/summary.wgsl"

fn largestCode(log2Bits: u32) -> f32 {
  return f32((1u << (1u << log2Bits)) - 1u);
}

// The nearest code to a distance above the leaf's minimum.
fn codeOf(above: f32, quantum: f32, log2Bits: u32) -> u32 {
  return u32(select(0.0, clamp(above / quantum + 0.5, 0.0, largestCode(log2Bits)), quantum > 0.0));
}
