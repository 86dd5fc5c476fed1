// The statistics of a node's active values. Like NanoVDB, they measure a vector or a colour by its squared length.
// Values are read by row: the active voxels by rank, then the tiles.
#include "gpu/float64.wgsl"
#include "tree/channels/field.wgsl"
#include "formats/volume/scalars.wgsl"

override COMPONENTS: u32;
override SCALAR: u32;

struct Summary {
  // Aligned so that a summary moves in three loads or stores.
  @align(16) low: f32,
  high: f32,
  mean: f32,
  deviation: f32,
  // The first rows that measure `low` and `high`.
  lowRow: u32,
  highRow: u32,
  count: f32,
  // Of a quantised leaf: where it begins among the leaves, and that a value is `minimum + code * quantum`.
  firstQuad: u32,
  minimum: f32,
  quantum: f32,
  log2Bits: u32,
}

// Where each level's summaries begin in the one buffer. Those of the upper nodes come first.
struct Summaries {
  firstLower: u32,
  firstLeaf: u32,
  end: u32,
}

// The words of the values that fill slots with no row.
struct Fills {
  background: array<vec4u, 2>,
  inside: array<vec4u, 2>,
}

var<uniform> starts: Summaries;
var<uniform> fills: Fills;

fn valueWords() -> u32 {
  return COMPONENTS * scalarWords(SCALAR);
}

// How much of its word a value takes in the file, outside the leaves of a BOOL.
fn scalarBits() -> u32 {
  return select(select(32u, 16u, SCALAR == I16), 8u, SCALAR == U8 || SCALAR >= BOOL);
}

// A word as the file has it.
fn narrowed(word: u32) -> u32 {
  return select(word & (~0u >> (32u - scalarBits())), u32(word != 0u), SCALAR >= BOOL);
}

// Word `index` of NanoVDB's minimum, maximum, mean and deviation, which in the root follow the background.
fn statsWord(summary: Summary, isRoot: bool, index: u32) -> u32 {
  let perWord = 32u / scalarBits();
  let parts = (2u + u32(isRoot)) * valueWords();
  let firstMoment = (parts + perWord - 1u) / perWord;
  let hasStats = summary.count > 0.0 && SCALAR < BOOL;
  if (index >= firstMoment) {
    let moment = (index - firstMoment) / scalarWords(SCALAR);
    if (moment > 1u || !hasStats) { return 0u; }
    let bits = bitcast<u32>(select(summary.mean, summary.deviation, moment == 1u));
    if (scalarWords(SCALAR) == 1u) { return bits; }
    return float64FromFloat32Bits(bits)[index & 1u];
  }
  var word = 0u;
  for (var part = index * perWord; part < min((index + 1u) * perWord, parts); part++) {
    let which = part / valueWords() + u32(!isRoot);
    let within = part % valueWords();
    var value = fills.background[within >> 2u][within & 3u];
    if (which > 0u && hasStats) { value = valueAt(select(summary.lowRow, summary.highRow, which == 2u), within); }
    word |= narrowed(value) << ((part % perWord) * scalarBits());
  }
  return word;
}

fn statsQuad(summary: Summary, isRoot: bool, quad: u32) -> vec4u {
  // A float is its own measure, so the commonest grids look nothing up.
  if (SCALAR == F32 && COMPONENTS == 1u && !isRoot && summary.count > 0.0) {
    return select(vec4u(), bitcast<vec4u>(vec4f(summary.low, summary.high, summary.mean, summary.deviation)), quad == 0u);
  }
  var words: vec4u;
  for (var lane = 0u; lane < 4u; lane++) { words[lane] = statsWord(summary, isRoot, 4u * quad + lane); }
  return words;
}
