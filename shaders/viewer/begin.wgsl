// Starts each pixel with the sky, the ground or the nearest point.
#include "viewer/ground.wgsl"
#include "viewer/splat-depth.wgsl"

struct Params {
  hasSplats: u32,
}

var<uniform> params: Params;
var<storage, read> splats: array<vec2u>;

@compute @workgroup_size(TILE, TILE)
fn begin(@builtin(global_invocation_id) id: vec3u) {
  let pixel = pixelOf(id);
  if (isOutside(pixel)) { return; }
  let index = indexOf(pixel);
  let depth = groundDepth(rayThrough(pixel));
  var shown = Pixel(vec3i(), depth, select(GROUND, SKY, depth == FAR) << LAYER_SHIFT, 0u, 0u, 0.0);
  if (params.hasSplats != 0u && splats[index].x != 0u) {
    shown = Pixel(vec3i(), depthOf(splats[index].x), POINT << LAYER_SHIFT, splats[index].y, 0u, 0.0);
  }
  pixels[index] = shown;
}
