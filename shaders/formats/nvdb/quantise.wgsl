// Chooses the range and the width of each leaf's codes. As in NanoVDB, the range holds the inactive values too.
#include "gpu/dispatch.wgsl"
#include "formats/nvdb/codes.wgsl"
#include "formats/nvdb/slot-values.wgsl"

const HEAD_QUADS = 6u;

struct Params {
  // The narrowest of these widths is taken that errs by no more than the tolerance, or than a float's own rounding.
  leastLog2Bits: u32,
  mostLog2Bits: u32,
  tolerance: f32,
}

var<uniform> params: Params;
var<storage, read_write> summaries: array<Summary>;
// The quads of each leaf, and after a scan those before it.
var<storage, read_write> sizes: array<u32>;

fn floatAt(leaf: u32, slot: u32) -> f32 {
  return bitcast<f32>(voxelWord(leaf, slot));
}

fn fits(leaf: u32, low: f32, high: f32, log2Bits: u32) -> bool {
  let quantum = (high - low) / largestCode(log2Bits);
  let tolerance = max(params.tolerance, max(-low, high) * 0x1p-22f);
  for (var slot = 0u; slot < 512u; slot++) {
    let above = floatAt(leaf, slot) - low;
    if (abs(f32(codeOf(above, quantum, log2Bits)) * quantum - above) > tolerance) { return false; }
  }
  return true;
}

@compute @workgroup_size(GROUP)
fn chooseCodes(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id);
  let at = starts.firstLeaf + leaf;
  if (at >= starts.end) { return; }
  var low = floatAt(leaf, 0u);
  var high = low;
  for (var slot = 1u; slot < 512u; slot++) {
    let value = floatAt(leaf, slot);
    low = min(low, value);
    high = max(high, value);
  }
  var log2Bits = params.leastLog2Bits;
  while (log2Bits < params.mostLog2Bits && !fits(leaf, low, high, log2Bits)) { log2Bits++; }
  summaries[at].minimum = low;
  summaries[at].quantum = (high - low) / largestCode(log2Bits);
  summaries[at].log2Bits = log2Bits;
  sizes[leaf] = HEAD_QUADS + (4u << log2Bits);
}

@compute @workgroup_size(GROUP)
fn placeLeaves(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id);
  if (starts.firstLeaf + leaf < starts.end) { summaries[starts.firstLeaf + leaf].firstQuad = sizes[leaf]; }
}
