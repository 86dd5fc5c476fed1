// The nodes of an Fp4, Fp8, Fp16 or FpN grid. Tiles stay floats.
#include "formats/nvdb/codes.wgsl"
#include "formats/nvdb/value-branches.wgsl"

fn leafStart(leaf: u32) -> u32 {
  return summaries[starts.firstLeaf + leaf].firstQuad;
}

fn leafHolding(quad: u32) -> u32 {
  var low = 0u;
  var high = starts.end - starts.firstLeaf;
  while (high - low > 1u) {
    let middle = (low + high) / 2u;
    if (leafStart(middle) <= quad) { low = middle; } else { high = middle; }
  }
  return low;
}

// Only FpN reads the width from here.
fn leafFlags(leaf: u32) -> u32 {
  return boxFlag(leaf) | (summaries[starts.firstLeaf + leaf].log2Bits << 5u);
}

fn leafBody(leaf: u32, quad: u32) -> vec4u {
  let summary = summaries[starts.firstLeaf + leaf];
  var words = vec4u();
  if (quad == 0u) {
    // The statistics are codes too, of 16 bits each.
    let above = vec4f(vec3f(summary.low, summary.high, summary.mean) - summary.minimum, summary.deviation);
    for (var lane = 0u; lane < 4u; lane++) { words[lane] = codeOf(above[lane], summary.quantum, summary.log2Bits); }
    return vec4u(bitcast<vec2u>(vec2f(summary.minimum, summary.quantum)), words.xz | (words.yw << vec2u(16u)));
  }
  for (var at = 0u; at < 128u; at += 1u << summary.log2Bits) {
    let value = bitcast<f32>(voxelWord(leaf, (128u * (quad - 1u) + at) >> summary.log2Bits));
    words[at >> 5u] |= codeOf(value - summary.minimum, summary.quantum, summary.log2Bits) << (at & 31u);
  }
  return words;
}
