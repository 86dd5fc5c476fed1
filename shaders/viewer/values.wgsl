// Reads a channel of a grid, or an attribute of points. Include it "as" a name.
#include "viewer/field.wgsl"

var<uniform> $Field: Field;
var<storage, read> $Values: array<u32>;

fn $ComponentAt(item: u32, component: u32) -> f32 {
  let word = $Values[item * $Field.stride + $Field.offset + component];
  switch ($Field.encoding) {
    // Shaders may assume that floats are finite, so this looks at the bits.
    case FLOATS: { return bitcast<f32>(select(word, 0u, (word & 0x7f800000u) == 0x7f800000u)); }
    case SIGNED: { return f32(i32(word)); }
    case POINT_CLASS: { return f32(word >> 16u); }
    default: { return f32(word); }
  }
}

// A vector counts by its length.
fn $ScalarAt(item: u32) -> f32 {
  if ($Field.components == 1u) { return $ComponentAt(item, 0u); }
  var squares = 0.0;
  for (var component = 0u; component < $Field.components; component++) {
    let value = $ComponentAt(item, component);
    squares += value * value;
  }
  return sqrt(squares);
}

fn $ColorAt(item: u32) -> vec3f {
  let first = item * $Field.stride;
  if ($Field.encoding == RGBA8) { return unpack4x8unorm($Values[first]).rgb; }
  if ($Field.encoding == POINT_COLOR) {
    return vec3f(unpack2x16unorm($Values[first]), unpack2x16unorm($Values[first + 1u]).x) * $Field.colorScale;
  }
  // Float colours are linear.
  return pow(clamp(vec3f($ComponentAt(item, 0u), $ComponentAt(item, 1u), $ComponentAt(item, 2u)), vec3f(1e-6), vec3f(1.0)), vec3f(1.0 / 2.2));
}
