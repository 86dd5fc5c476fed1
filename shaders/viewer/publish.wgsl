// Copies a finished picture to the textures that three.js draws, so that a half-made one is never seen.
#include "viewer/view.wgsl"

struct Params {
  hasFogDepth: u32,
}

var<uniform> params: Params;
var<storage, read> picture: array<vec2u>;
var colorTexture: texture_storage_2d<rgba8unorm, write>;
var depthTexture: texture_storage_2d<r32float, write>;

// Fog has no one depth. Over a clear sky it must have some, to be put into another scene, and takes that of its middle.
fn frontDepth(index: u32) -> f32 {
  let shown = pixels[index];
  let isBareFog = (shown.tag & FOGGED) != 0u && params.hasFogDepth != 0u && layerOf(shown.tag) == SKY;
  return select(solidDepth(index), bitcast<f32>(shown.voxel.z), isBareFog);
}

@compute @workgroup_size(TILE, TILE)
fn publish(@builtin(global_invocation_id) id: vec3u) {
  let pixel = pixelOf(id);
  if (isOutside(pixel)) { return; }
  let index = indexOf(pixel);
  let color = vec4f(unpack2x16unorm(picture[index].x), unpack2x16unorm(picture[index].y));
  // Dithered, or the dark backdrop would show bands.
  textureStore(colorTexture, pixel, vec4f(color.rgb + (noiseAt(pixel) - 0.5) / 255.0 * color.a, color.a));
  textureStore(depthTexture, pixel, vec4f(frontDepth(index)));
}
