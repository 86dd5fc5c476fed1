// Reads a channel of a grid, or an attribute of points. Include it "as" a name.
#include "tree/channels/encoding.wgsl"

var<uniform> $Field: Field;
var<storage, read> $Values: array<u32>;

fn $WordAt(item: u32, component: u32) -> u32 {
  return $Values[wordIndexOf($Field, item, component)];
}

fn $ComponentAt(item: u32, component: u32) -> f32 {
  let bits = decodeNumber($Field, $WordAt(item, component));
  // Shaders may assume that floats are finite, so this looks at the bits.
  return bitcast<f32>(select(bits, 0u, (bits & 0x7f800000u) == 0x7f800000u));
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

// All 32 bits of a whole number, which a float could not keep apart.
fn $LabelAt(item: u32) -> u32 {
  if ($Field.encoding == UNSIGNED || $Field.encoding == SIGNED) { return $WordAt(item, 0u); }
  return u32(i32($ComponentAt(item, 0u)));
}

// In sRGB.
fn $ColorAt(item: u32) -> vec3f {
  if ($Field.encoding == COLOR_BYTES) { return unpack4x8unorm($WordAt(item, 0u)).rgb; }
  if ($Field.encoding == COLOR_HALVES) {
    return vec3f(unpack2x16unorm($WordAt(item, 0u)), unpack2x16unorm($WordAt(item, 1u)).x) * $Field.scale;
  }
  let linear = vec3f($ComponentAt(item, 0u), $ComponentAt(item, 1u), $ComponentAt(item, 2u));
  return pow(clamp(linear, vec3f(1e-6), vec3f(1.0)), vec3f(1.0 / 2.2));
}
