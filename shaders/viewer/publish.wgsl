// Copies a finished picture to the textures that three.js draws, so that a half-made one is never seen.
#include "viewer/view.wgsl"

var<storage, read> picture: array<vec2u>;
var colorTexture: texture_storage_2d<rgba8unorm, write>;
var depthTexture: texture_storage_2d<r32float, write>;

@compute @workgroup_size(TILE, TILE)
fn publish(@builtin(global_invocation_id) id: vec3u) {
  let pixel = pixelOf(id);
  if (isOutside(pixel)) { return; }
  let index = indexOf(pixel);
  let color = vec3f(unpack2x16unorm(picture[index].x), unpack2x16unorm(picture[index].y).x);
  // Dithered, or the dark backdrop would show bands.
  textureStore(colorTexture, pixel, vec4f(color + (noiseAt(pixel) - 0.5) / 255.0, 1.0));
  textureStore(depthTexture, pixel, vec4f(solidDepth(index)));
}
