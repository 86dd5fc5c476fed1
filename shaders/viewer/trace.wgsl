// The first solid thing along a ray, for the picture and for shadows. The including kernel's `visit` fills in `hit`,
// and it declares what walk.wgsl needs and:
//   fn shownOf(ray: Ray) -> Pixel    what the hit of a ray from the camera shows
#include "viewer/walk.wgsl"

var<private> hit: Visit;
var<private> hasHit: bool;

// `outward` is square to the surface, along the voxels' axes.
fn pixelOn(voxel: vec3i, depth: f32, outward: vec3f, flags: u32) -> Pixel {
  let size = abs(outward);
  let axis = select(select(2u, 1u, size.y == largest(size)), 0u, size.x == largest(size));
  let tag = (grid.layer << LAYER_SHIFT) | axis | select(0u, FACES_UP, outward[axis] > 0.0) | flags;
  return Pixel(voxel, depth, tag, 0u, 0u, packShape(normalOf(outward), voxelPixelsAt(depth)));
}

// Blocks about a pixel wide keep sparse voxels from vanishing with distance. The noise hides where their size changes.
fn blurFor(pixel: vec2u) -> f32 {
  if (!BLURS) { return 0.0; }
  return view.pixelSize / (largest(grid.widths) * entryWidth()) * exp2(noiseAt(pixel));
}

@compute @workgroup_size(TILE, TILE)
fn march(@builtin(global_invocation_id) id: vec3u) {
  let pixel = pixelOf(id);
  if (isOutside(pixel)) { return; }
  beginPixelWalk(pixel);
  // Only beyond a cut can a level set tell whether the cut is inside it.
  if (walk.isCut && walk.near < walk.far) { walk.far = FAR; }
  walk.blur = select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), view.orthographic != 0u) * blurFor(pixel);
  walkTree();
  if (!hasHit) { return; }
  let shown = shownOf(rayThrough(pixel));
  if (shown.depth < solidDepth(indexOf(pixel))) { pixels[indexOf(pixel)] = shown; }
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
  let voxelPixels = voxelPixelsOf(shown);
  var origin = pointOn(ray, shown.depth);
  var near = 0.0;
  if ((shown.tag & SMOOTH) != 0u) {
    // The surface is shaded as if it were smoother than it is.
    origin += surfaceNormal(shown) * width * max(voxelPixels * 0.3, 0.5);
  } else if (layerOf(shown.tag) != GROUND) {
    // Steps too small to see must not shade each other.
    let clearance = max(voxelPixels, 1.5) * width * (1.0 - detailOf(voxelPixels));
    origin += surfaceNormal(shown) * width * 0.25 - normalize(ray.direction) * clearance;
    near = clearance * 2.5;
  }
  beginWalk(Ray(origin, view.sun), near, FAR);
  walk.blur = vec2f(blurFor(pixel) * width / view.pixelSize, 0.0);
  walkTree();
  if (hasHit) { pixels[index].tag = shown.tag | SHADOWED; }
}
