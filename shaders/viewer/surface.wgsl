// The first voxel along a ray: for the picture, for shadows, and for the glass that shows added and removed voxels.
#include "viewer/walk.wgsl"
#include "tree/tree.wgsl" as other

const VISITS_NODES = false;

// Which voxels count, by whether another grid holds the place where the ray enters them.
const ALL = 0u;
const SHARED = 1u;
const UNSHARED = 2u;
override KEEP: u32;
// Only when all voxels count: a block has no one answer to whether the other grid holds it.
override BLURS: bool;

struct Comparison {
  // Where the lattices coincide, `offset` alone leads to the other grid's index.
  offset: vec3i,
  coincides: u32,
  eyeTile: vec3i,
  eyeInTile: vec3f,
  // The other grid's voxels for each of this one's.
  scale: vec3f,
  glass: vec4f,
}

var<uniform> comparison: Comparison;
var<private> hit: Visit;
var<private> hasHit: bool;

fn isShared(found: Visit) -> bool {
  var voxel = found.voxel + comparison.offset;
  if (comparison.coincides == 0u) {
    let corner = fromEye(found.voxel);
    let entry = corner + clamp(walk.origin + walk.direction * found.near - corner, vec3f(0.01), vec3f(0.99));
    voxel = (comparison.eyeTile << vec3u(UPPER_LEVEL)) + vec3i(floor(entry * comparison.scale + comparison.eyeInTile));
  }
  return otherFindVoxel(voxel) != NONE;
}

fn visit(found: Visit) -> bool {
  if (KEEP != ALL && isShared(found) != (KEEP == SHARED)) { return false; }
  hit = found;
  hasHit = true;
  return true;
}

// Blocks about a pixel wide keep sparse voxels from vanishing with distance. The noise hides where their size changes.
fn blurFor(pixel: vec2u) -> f32 {
  if (!BLURS) { return 0.0; }
  return view.pixelSize * smallest(grid.voxelsPerUnit) * exp2(noiseAt(pixel));
}

@compute @workgroup_size(TILE, TILE)
fn march(@builtin(global_invocation_id) id: vec3u) {
  let pixel = pixelOf(id);
  if (isOutside(pixel)) { return; }
  beginPixelWalk(pixel);
  walk.blur = select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), view.orthographic != 0u) * blurFor(pixel);
  walkTree();
  if (!hasHit) { return; }
  let tag = (grid.layer << LAYER_SHIFT) | hit.axis | select(0u, CUT, isCut(hit.voxel, hit.axis, walk.direction));
  pixels[indexOf(pixel)] = Pixel(hit.voxel, hit.near, tag, 0u, 0u, voxelPixelsAt(hit.near));
}

@compute @workgroup_size(TILE, TILE)
fn castShadows(@builtin(global_invocation_id) id: vec3u) {
  let pixel = pixelOf(id);
  if (isOutside(pixel)) { return; }
  let index = indexOf(pixel);
  let shown = pixels[index];
  if (layerOf(shown.tag) == SKY || (shown.tag & (SHADOWED | CUT)) != 0u) { return; }
  let ray = rayThrough(pixel);
  let width = footprint(shown.depth);
  var origin = pointOn(ray, shown.depth);
  var near = 0.0;
  if (layerOf(shown.tag) != GROUND) {
    // Steps too small to see must not shade each other.
    let clearance = max(shown.voxelPixels, 1.5) * width * (1.0 - detailOf(shown.voxelPixels));
    origin += faceNormal(shown.tag & FACE_AXIS, ray.direction) * width * 0.25 - normalize(ray.direction) * clearance;
    near = clearance * 2.5;
  }
  beginWalk(Ray(origin, view.sun), near, FAR);
  walk.blur = vec2f(blurFor(pixel) * width / view.pixelSize, 0.0);
  walkTree();
  if (hasHit) { pixels[index].tag = shown.tag | SHADOWED; }
}

@compute @workgroup_size(TILE, TILE)
fn glaze(@builtin(global_invocation_id) id: vec3u) {
  let pixel = pixelOf(id);
  if (isOutside(pixel)) { return; }
  beginPixelWalk(pixel);
  walkTree();
  if (!hasHit) { return; }
  let ray = rayThrough(pixel);
  let facing = dot(faceNormal(hit.axis, ray.direction), view.sun);
  let light = 0.8 + 0.28 * facing * detailOf(voxelPixelsAt(hit.near));
  let edge = edgeCoverage(withinVoxel(ray, hit.near, hit.voxel), hit.axis, hit.near);
  let opacity = select(comparison.glass.a, 0.85, isCut(hit.voxel, hit.axis, ray.direction));
  addOverlay(indexOf(pixel), vec4f(saturate(comparison.glass.rgb * (light + edge * 0.3)), 1.0) * mix(opacity, 0.9, edge * 0.6));
}
