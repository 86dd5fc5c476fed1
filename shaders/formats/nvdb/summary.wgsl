// The statistics of a node's active values. Like NanoVDB, they measure a vector or a colour by its squared length.
#include "tree/channels/field.wgsl"

override COMPONENTS: u32;
override IS_RGBA8: bool;

struct Summary {
  low: f32,
  high: f32,
  mean: f32,
  deviation: f32,
  // The first voxels that measure `low` and `high`.
  lowRank: u32,
  highRank: u32,
  count: f32,
  unused: u32,
}

// Where each level's summaries begin in the one buffer. Those of the upper nodes come first.
struct Summaries {
  firstLower: u32,
  firstLeaf: u32,
  end: u32,
}

var<uniform> starts: Summaries;

// NanoVDB's minimum, maximum, mean and deviation, which take one quad, or two for vectors.
fn statsQuad(summary: Summary, quad: u32) -> vec4u {
  let moments = bitcast<vec2u>(vec2f(summary.mean, summary.deviation));
  if (COMPONENTS == 3u) {
    var words = vec4u(0u, 0u, moments);
    for (var lane = 0u; lane < 4u - 2u * quad; lane++) {
      let word = 4u * quad + lane;
      words[lane] = valueAt(select(summary.lowRank, summary.highRank, word >= 3u), word % 3u);
    }
    return select(vec4u(), words, quad < 2u);
  }
  if (quad > 0u) { return vec4u(); }
  if (IS_RGBA8) { return vec4u(storedAt(summary.lowRank, 0u), storedAt(summary.highRank, 0u), moments); }
  return vec4u(bitcast<vec2u>(vec2f(summary.low, summary.high)), moments);
}
