// Colours the pixels that show one layer of a grid, and darkens the corners between its voxels.
#include "viewer/placement.wgsl"
#include "viewer/color.wgsl"
#include "viewer/near.wgsl"

struct Params {
  cutColor: vec3f,
  // How far the grid turns grey, so that what is drawn over it stands out.
  dimming: f32,
}

var<uniform> params: Params;

fn occupancy(voxel: vec3i) -> f32 {
  return f32(!isClipped(voxel) && treeFindVoxel(entryOf(voxel)) != NONE);
}

// The light that the eight voxels around the one in front of a face leave at a place on it.
fn cornerLight(front: vec3i, axis: u32, within: vec3f) -> f32 {
  let u = vec3i(axisMask((axis + 1u) % 3u));
  let v = vec3i(axisMask((axis + 2u) % 3u));
  let place = vec2f(dot(within, vec3f(u)), dot(within, vec3f(v)));
  var light = 1.0;
  var sides = 0u;
  // The four sides, then the four corners, which count only where no side hides them.
  for (var n = 0u; n < 8u; n++) {
    let side = vec2i(i32(n & 1u), i32((n >> 1u) & 1u)) * 2 - 1;
    let step = select(side, select(vec2i(side.x, 0), vec2i(0, side.x), n >= 2u), n < 4u);
    if (n >= 4u && (sides & ((1u << (n & 1u)) | (4u << ((n >> 1u) & 1u)))) != 0u) { continue; }
    let filled = occupancy(front + u * step.x + v * step.y);
    sides |= u32(filled) << n;
    let nearness = select(select(1.0 - place, place, step > vec2i()), vec2f(1.0), step == vec2i());
    let weight = nearness.x * nearness.y;
    light *= 1.0 - 0.42 * filled * weight * weight;
  }
  return light;
}

@compute @workgroup_size(TILE, TILE)
fn paint(@builtin(global_invocation_id) id: vec3u) {
  let pixel = pixelOf(id);
  if (isOutside(pixel)) { return; }
  let index = indexOf(pixel);
  let shown = pixels[index];
  if (layerOf(shown.tag) != grid.layer) { return; }

  let ray = rayThrough(pixel);
  let within = saturate(offsetFrom(shown.voxel, ray, shown.depth));
  let isSmooth = (shown.tag & SMOOTH) != 0u;
  let height = dot(select(centreOf(shown.voxel), pointOn(ray, shown.depth), isSmooth), view.zenith);
  let blends = isSmooth && (coloring.mode == BY_RAMP || coloring.mode == OWN_COLOR);
  var sum = vec4f();
  for (var n = 0u; n < select(1u, 8u, blends); n++) {
    var corner = Corner(shown.voxel, 1.0);
    if (blends) { corner = cornerOf(shown.voxel, within, n); }
    var rank = 0u;
    if (coloring.mode >= BY_RAMP) { rank = treeFindVoxel(entryOf(corner.voxel)); }
    if (rank != NONE) { sum += vec4f(colorOf(rank, height, cellOf(shown.voxel)), 1.0) * corner.weight; }
  }
  // The inside of a level set has no values to show on a cut, and its colours belong to its surface.
  let isCut = (shown.tag & CUT) != 0u;
  let isBare = sum.a < 1e-6 || (isCut && isSmooth && coloring.mode == OWN_COLOR);
  var color = select(sum.rgb / max(sum.a, 1e-6), params.cutColor, isBare);
  if (isCut && coloring.mode <= BY_HEIGHT) { color = mix(color, params.cutColor, 0.55); }
  color = mix(color, vec3f(0.36 + 0.22 * dot(color, LUMA)), params.dimming);

  var light = 1.0;
  let detail = detailOf(voxelPixelsOf(shown));
  if (detail > 0.0 && !isSmooth) {
    let axis = shown.tag & FACE_AXIS;
    let front = shown.voxel + vec3i(axisMask(axis)) * select(-1, 1, (shown.tag & FACES_UP) != 0u);
    if (!isCut) { light = mix(1.0, cornerLight(front, axis, within), detail); }
    color *= 1.0 - 0.13 * edgeCoverage(within, axis, shown.depth);
  }
  pixels[index].albedo = pack4x8unorm(vec4f(color, light));
}
