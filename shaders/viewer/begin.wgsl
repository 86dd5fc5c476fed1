// Starts each pixel with the sky, the ground or the nearest point.
#include "viewer/ground.wgsl"
#include "viewer/splat-depth.wgsl"

const OPAQUE = 0xff000000u;

struct Params {
  hasSplats: u32,
  // How far behind a surface, in view space, a point has faded to a third.
  fading: f32,
}

var<uniform> params: Params;
var<storage, read> splats: array<vec2u>;

@compute @workgroup_size(TILE, TILE)
fn begin(@builtin(global_invocation_id) id: vec3u) {
  let pixel = pixelOf(id);
  if (isOutside(pixel)) { return; }
  let index = indexOf(pixel);
  let ray = rayThrough(pixel);
  let depth = groundDepth(ray);
  var shown = Pixel(vec3i(), depth, select(GROUND, SKY, depth == FAR) << LAYER_SHIFT, OPAQUE, 0u, packShape(view.zenith, 0.0));
  if (params.hasSplats != 0u && splats[index].x != 0u) {
    shown = Pixel(vec3i(), depthOf(splats[index].x), POINT << LAYER_SHIFT, splats[index].y, 0u, packShape(-view.forward, 0.0));
  }
  pixels[index] = shown;
}

// Lets points show through the voxels that hide them, the fainter the deeper they lie.
@compute @workgroup_size(TILE, TILE)
fn revealPoints(@builtin(global_invocation_id) id: vec3u) {
  let pixel = pixelOf(id);
  if (isOutside(pixel)) { return; }
  let index = indexOf(pixel);
  if (splats[index].x == 0u || layerOf(pixels[index].tag) < FIRST_GRID) { return; }
  let behind = depthOf(splats[index].x) - pixels[index].depth;
  addOverlay(index, unpack4x8unorm(splats[index].y) * 0.85 * exp(-behind / params.fading));
}
