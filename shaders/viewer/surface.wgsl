// Voxels and tiles as cubes: solid, or as the glass that shows added and removed voxels.
#include "viewer/trace.wgsl"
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
  // From this grid's voxels to the other's.
  toOther: mat3x3f,
  glass: vec4f,
}

var<uniform> comparison: Comparison;

fn isShared(found: Visit) -> bool {
  var voxel = found.voxel + comparison.offset;
  if (comparison.coincides == 0u) {
    let corner = fromEye(found.voxel);
    let entry = corner + clamp(walk.origin + walk.direction * found.near - corner, vec3f(0.01), vec3f(0.99));
    voxel = (comparison.eyeTile << vec3u(UPPER_LEVEL)) + vec3i(floor(comparison.toOther * entry + comparison.eyeInTile));
  }
  return otherFindVoxel(voxel) != NONE;
}

fn visit(found: Visit) -> bool {
  if (KEEP != ALL && isShared(found) != (KEEP == SHARED)) { return false; }
  hit = found;
  hasHit = true;
  return true;
}

fn shownOf(ray: Ray) -> Pixel {
  var voxel = hit.voxel << vec3u(grid.spanBits);
  var depth = hit.near;
  if (grid.spanBits > 0u) {
    // The walk is exact to a small part of an entry, and that may be a whole voxel of a tile.
    let faces = entryFromEye(hit.voxel) + vec3f(walk.direction < vec3f());
    if (hit.level == 0u && hit.length > 0.0 && depth > walk.near) { depth = ((faces - walk.origin) * walk.inverse)[hit.axis]; }
    voxel += vec3i(clamp(floor(offsetFrom(voxel, ray, depth)), vec3f(), vec3f(entryWidth() - 1.0)));
  }
  let isCut = walk.isCut && (hit.near - walk.near) * largest(abs(walk.direction)) < 1e-3 / entryWidth();
  return pixelOn(voxel, depth, select(faceEntered(hit.axis), cutFace(), isCut), select(0u, CUT, isCut));
}

@compute @workgroup_size(TILE, TILE)
fn glaze(@builtin(global_invocation_id) id: vec3u) {
  let pixel = pixelOf(id);
  if (isOutside(pixel)) { return; }
  beginPixelWalk(pixel);
  walkTree();
  if (!hasHit) { return; }
  let ray = rayThrough(pixel);
  let shown = shownOf(ray);
  let light = 0.8 + 0.28 * dot(surfaceNormal(shown), view.sun) * detailOf(voxelPixelsOf(shown));
  let edge = edgeCoverage(saturate(offsetFrom(shown.voxel, ray, shown.depth)), shown.tag & FACE_AXIS, shown.depth);
  let opacity = select(comparison.glass.a, 0.85, (shown.tag & CUT) != 0u);
  addOverlay(indexOf(pixel), vec4f(saturate(comparison.glass.rgb * (light + edge * 0.3)), 1.0) * mix(opacity, 0.9, edge * 0.6));
}
