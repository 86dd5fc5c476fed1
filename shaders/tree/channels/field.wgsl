// Reads a channel as the values that a file should hold. All of it is exact but COVERAGE, so every GPU gives the same bits.

const AS_STORED = 0u;
const UNSIGNED = 1u;
const SIGNED = 2u;
const COLOR_BYTES = 3u;
const CONSTANT = 4u;
const POINT_COUNT = 5u;
const COVERAGE = 6u;
const MAGNITUDE = 7u;

struct Field {
  encoding: u32,
  // Component c of a voxel is in word `offset + rank * stride + c * step`.
  offset: u32,
  stride: u32,
  step: u32,
  scale: f32,
  // The count at which density reaches 1.
  fullCount: u32,
  // The value of a constant field, or of a voxel with no points.
  fallback: f32,
}

var<uniform> field: Field;
var<storage, read> stored: array<u32>;
// The value of each of a colour's 256 levels.
var<storage, read> levels: array<f32>;

fn storedAt(rank: u32, component: u32) -> u32 {
  return stored[field.offset + rank * field.stride + component * field.step];
}

fn decode(word: u32, component: u32) -> u32 {
  var value = field.fallback;
  switch (field.encoding) {
    case AS_STORED: { return word; }
    case MAGNITUDE: { return word & 0x7fffffffu; }
    case UNSIGNED: { value = f32(word); }
    case SIGNED: { value = f32(i32(word)); }
    case COLOR_BYTES: { value = levels[(word >> (8u * component)) & 255u]; }
    case POINT_COUNT: {
      if (word > 0u) { value = select(f32(word) * field.scale, 1.0, word >= field.fullCount); }
    }
    case COVERAGE: { value = saturate(0.5 - bitcast<f32>(word) * field.scale); }
    default: {}
  }
  return bitcast<u32>(value);
}

fn valueAt(rank: u32, component: u32) -> u32 {
  return decode(storedAt(rank, component), component);
}
