// How the words of a buffer stand for values, to writers and to the viewer. All of it is exact but COVERAGE, so every
// GPU gives the same bits.

const AS_STORED = 0u;
const UNSIGNED = 1u;
const SIGNED = 2u;
const COLOR_BYTES = 3u;
const CONSTANT = 4u;
const POINT_COUNT = 5u;
const COVERAGE = 6u;
const MAGNITUDE = 7u;
// As points pack their class, and their colour, which `scale` brings to span 16 bits.
const HIGH_HALF = 8u;
const COLOR_HALVES = 9u;
const ALPHA_BYTE = 10u;

struct Field {
  encoding: u32,
  components: u32,
  // Component c of an item is in word `offset + item * stride + c * step`.
  offset: u32,
  stride: u32,
  step: u32,
  scale: f32,
  // The count at which density reaches 1.
  fullCount: u32,
  // The value of a constant field, or of a voxel with no points.
  fallback: f32,
}

fn wordIndexOf(source: Field, item: u32, component: u32) -> u32 {
  return source.offset + item * source.stride + component * source.step;
}

// The bits of the value, for any encoding but those of colours.
fn decodeNumber(source: Field, word: u32) -> u32 {
  var value = source.fallback;
  switch (source.encoding) {
    case AS_STORED: { return word; }
    case MAGNITUDE: { return word & 0x7fffffffu; }
    case UNSIGNED: { value = f32(word); }
    case SIGNED: { value = f32(i32(word)); }
    case HIGH_HALF: { value = f32(word >> 16u); }
    case POINT_COUNT: {
      if (word > 0u) { value = select(f32(word) * source.scale, 1.0, word >= source.fullCount); }
    }
    case COVERAGE: { value = saturate(0.5 - bitcast<f32>(word) * source.scale); }
    default: {}
  }
  return bitcast<u32>(value);
}
