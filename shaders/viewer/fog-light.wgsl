// The light in a fog. Every layer of the grid adds its density to the cells, and each cell then looks to the sun and up.
#include "gpu/dispatch.wgsl"
#include "viewer/cells.wgsl" as matter

const CELL_SAMPLES = 8u;
// Each step towards a light is this much longer than the last.
const STEP_GROWTH = 1.15;

// Density for `gatherMatter`, and for `lightCells` the optical depths towards the sun and the zenith.
var<storage, read_write> results: array<vec2f>;

fn cellAt(index: u32) -> vec3u {
  return vec3u(index / medium.cells.z / medium.cells.y, index / medium.cells.z % medium.cells.y, index % medium.cells.z);
}

@compute @workgroup_size(GROUP)
fn gatherMatter(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  let cell = cellAt(index);
  if (cell.x >= medium.cells.x) { return; }
  var sum = 0.0;
  for (var n = 0u; n < CELL_SAMPLES; n++) {
    let place = vec3f(cell) + 0.25 + 0.5 * vec3f(childAt(n, 1u));
    let rank = treeFindVoxel(entryOf(medium.corner + vec3i(vec3u(place * medium.cellWidth))));
    if (rank != NONE) { sum += densityOf(rank); }
  }
  results[index].x += sum / f32(CELL_SAMPLES);
}

// From a place in cells, along a direction of unit length in view space.
fn depthTowards(start: vec3f, towards: vec3f) -> f32 {
  let perUnit = grid.toVoxels * towards / medium.cellWidth;
  let direction = select(perUnit, vec3f(1e-12), abs(perUnit) < vec3f(1e-12));
  let toLow = -start / direction;
  let toHigh = (vec3f(medium.cells) - start) / direction;
  let end = smallest(max(toLow, toHigh));
  var t = max(largest(min(toLow, toHigh)), 0.0);
  var stride = 0.8 / length(direction);
  var depth = 0.0;
  for (var n = 0; n < 64 && t < end; n++) {
    let covered = min(stride, end - t);
    depth += matterAt(start + direction * (t + covered * 0.5)).x * covered;
    t += stride;
    stride *= STEP_GROWTH;
  }
  return depth * medium.extinction;
}

@compute @workgroup_size(GROUP)
fn lightCells(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  let cell = cellAt(index);
  if (cell.x >= medium.cells.x) { return; }
  var depths = vec2f();
  for (var n = 0; n < 2; n++) { depths[n] = depthTowards(vec3f(cell) + 0.5, select(view.sun, view.zenith, n == 1)); }
  results[index] = depths;
}

// The fog's shadow on the ground and on solids.
@compute @workgroup_size(TILE, TILE)
fn castShade(@builtin(global_invocation_id) id: vec3u) {
  let pixel = pixelOf(id);
  if (isOutside(pixel)) { return; }
  let shown = pixels[indexOf(pixel)];
  if (layerOf(shown.tag) == SKY) { return; }
  let start = inCells(grid.toVoxels * pointOn(rayThrough(pixel), shown.depth));
  let light = mix(0.45, 1.0, exp(-depthTowards(start, view.sun)));
  pixels[indexOf(pixel)].albedo = pack4x8unorm(unpack4x8unorm(shown.albedo) * vec4f(1.0, 1.0, 1.0, light));
}
