// Compares a grid's own values with the iso value.

const FLOAT = 0u;
const SIGNED = 1u;
const UNSIGNED = 2u;
// There are no values to compare: whatever is there is inside.
const OCCUPANCY = 3u;
// Sums of a few levels stay finite.
const MAX_LEVEL = 1e36;

struct Levels {
  kind: u32,
  iso: f32,
  // 1 if the inside is below the iso value, and -1 if it is above.
  sense: f32,
  // Of the negated background, and of what is outside.
  inside: f32,
  outside: f32,
}

var<uniform> levels: Levels;
var<storage, read> values: array<u32>;

// Negative inside. A value that is not a number is outside.
fn levelOf(word: u32) -> f32 {
  if (levels.kind == FLOAT && (word & 0x7fffffffu) > 0x7f800000u) { return levels.outside; }
  let finite = bitcast<f32>((word & 0x80000000u) | min(word & 0x7fffffffu, bitcast<u32>(f32(MAX_LEVEL))));
  let value = select(select(f32(word), f32(i32(word)), levels.kind == SIGNED), finite, levels.kind == FLOAT);
  return (value - levels.iso) * levels.sense;
}

fn isInsideAt(rank: u32) -> bool {
  return levels.kind == OCCUPANCY || levelOf(values[rank]) < 0.0;
}
