// Colours the pixels that show one grid, and darkens the corners between its voxels.
#include "viewer/placement.wgsl"
#include "viewer/color.wgsl"
#include "tree/tree.wgsl" as tree
#include "tree/tree.wgsl" as selected

struct Params {
  // From the grid's indices to the selection's.
  selectionOffset: vec3i,
  hasSelection: u32,
  selectionColor: vec3f,
  cutColor: vec3f,
}

var<uniform> params: Params;

fn occupancy(voxel: vec3i) -> f32 {
  return f32(!isClipped(voxel) && treeFindVoxel(voxel) != NONE);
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

  var rank = 0u;
  if (coloring.mode >= BY_RAMP) { rank = treeFindVoxel(shown.voxel); }
  let height = dot((fromEye(shown.voxel) + 0.5) / grid.voxelsPerUnit, view.zenith);
  var color = colorOf(rank, height, cellOf(shown.voxel));
  if ((shown.tag & CUT) != 0u && coloring.mode <= BY_HEIGHT) { color = mix(color, params.cutColor, 0.55); }
  if (params.hasSelection != 0u && selectedFindVoxel(shown.voxel + params.selectionOffset) != NONE) {
    color = mix(color, params.selectionColor, 0.75);
  }

  var light = 1.0;
  let detail = detailOf(shown.voxelPixels);
  if (detail > 0.0) {
    let ray = rayThrough(pixel);
    let axis = shown.tag & FACE_AXIS;
    let within = withinVoxel(ray, shown.depth, shown.voxel);
    light = mix(1.0, cornerLight(shown.voxel + vec3i(faceNormal(axis, ray.direction)), axis, within), detail);
    color *= 1.0 - 0.13 * edgeCoverage(within, axis, shown.depth);
  }
  pixels[index].albedo = pack4x8unorm(vec4f(color, light));
}
