// How the words of a buffer stand for values.

const FLOATS = 0u;
const UNSIGNED = 1u;
const SIGNED = 2u;
const RGBA8 = 3u;
const POINT_COLOR = 4u;
const POINT_CLASS = 5u;

struct Field {
  encoding: u32,
  components: u32,
  // In words.
  stride: u32,
  offset: u32,
  // Multiplies the colours of points to span 0 to 65535.
  colorScale: f32,
}
