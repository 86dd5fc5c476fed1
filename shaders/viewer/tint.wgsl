// Tints the pixels whose voxels are in one layer of a selection.
#include "viewer/view.wgsl"
#include "tree/tree.wgsl" as selected

struct Params {
  // From the grid's indices to the selection's.
  offset: vec3i,
  spanBits: u32,
  color: vec3f,
  // The pixels' layers that show the grid.
  firstLayer: u32,
  layers: u32,
}

var<uniform> params: Params;

@compute @workgroup_size(TILE, TILE)
fn tint(@builtin(global_invocation_id) id: vec3u) {
  let pixel = pixelOf(id);
  if (isOutside(pixel)) { return; }
  let shown = pixels[indexOf(pixel)];
  if (layerOf(shown.tag) - params.firstLayer >= params.layers) { return; }
  if (selectedFindVoxel((shown.voxel + params.offset) >> vec3u(params.spanBits)) == NONE) { return; }
  let albedo = unpack4x8unorm(shown.albedo);
  pixels[indexOf(pixel)].albedo = pack4x8unorm(vec4f(mix(albedo.rgb, params.color, 0.75), albedo.a));
}
