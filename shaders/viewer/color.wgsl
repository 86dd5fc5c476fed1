// Turns a height, a leaf or a value into an sRGB colour.
#include "viewer/values.wgsl" as shown

const SOLID = 0u;
const BY_HEIGHT = 1u;
const BY_LEAF = 2u;
const BY_RAMP = 3u;
const BY_LABEL = 4u;
const OWN_COLOR = 5u;
const RAMP_STOPS = 8u;
// Labels beyond the palette get a colour from a hash, which src/viewer/palette.ts repeats for the legend.
const PALETTE_COLORS = 32u;
const LABEL_HASH = 0x9e3779b1u;

struct Coloring {
  mode: u32,
  logarithmic: u32,
  // The ramp's position is value * x + y.
  range: vec2f,
  // Packed colours: the stops of a ramp, or one for each small label.
  palette: array<vec4u, 8>,
}

var<uniform> coloring: Coloring;

fn paletteColor(index: u32) -> vec3f {
  return unpack4x8unorm(coloring.palette[(index / 4u) % 8u][index % 4u]).rgb;
}

fn rampPosition(value: f32) -> f32 {
  return saturate(select(value, log2(max(value, 1.0)), coloring.logarithmic != 0u) * coloring.range.x + coloring.range.y);
}

fn rampColor(position: f32) -> vec3f {
  let along = position * f32(RAMP_STOPS - 1u);
  let stop = min(u32(along), RAMP_STOPS - 2u);
  return mix(paletteColor(stop), paletteColor(stop + 1u), along - f32(stop));
}

fn labelColor(label: u32) -> vec3f {
  if (label < PALETTE_COLORS) { return paletteColor(label); }
  let mixed = label * LABEL_HASH;
  return unpack4x8unorm(((mixed ^ (mixed >> 15u)) * LABEL_HASH) >> 8u).rgb * 0.7 + 0.3;
}

// `item` is the rank of a voxel or the number of a point, and `cell` that of its leaf.
fn colorOf(item: u32, height: f32, cell: vec3i) -> vec3f {
  switch (coloring.mode) {
    case BY_HEIGHT: { return rampColor(rampPosition(height)); }
    case BY_LEAF: {
      let mixed = dot(vec3u(cell), vec3u(0x9e3779b1u, 0x85ebca6bu, 0xc2b2ae35u));
      let random = unpack4x8unorm((mixed ^ (mixed >> 15u)) * 0x2c1b3c6du);
      return rampColor(random.w) * (0.8 + 0.2 * random.z);
    }
    case BY_RAMP: { return rampColor(rampPosition(shownScalarAt(item))); }
    case BY_LABEL: { return labelColor(shownLabelAt(item)); }
    case OWN_COLOR: { return shownColorAt(item); }
    default: { return paletteColor(0u); }
  }
}
