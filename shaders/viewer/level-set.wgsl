// The surface on which a level set's interpolated distance is zero. Only the band is read, and a voxel outside it is
// left out of the weights, so neither the background nor the sign of the inside matters.
#include "viewer/trace.wgsl"
#include "viewer/near.wgsl"

const VISITS_NODES = false;
const BLURS = false;

struct Params {
  // A voxel whose distance is greater holds none of the surface.
  reach: f32,
}

var<uniform> params: Params;
var<storage, read> distances: array<f32>;
// Where the ray left the last voxel, and the distance there.
var<private> lastEnd: f32 = -FAR;
var<private> lastDistance: f32;
var<private> isLeaving: bool;
var<private> isCap: bool;

fn distanceAt(found: Visit, t: f32) -> f32 {
  let place = saturate(walk.origin + walk.direction * t - fromEye(found.voxel));
  var sum = vec2f();
  for (var n = 0u; n < 8u; n++) {
    let corner = cornerOf(found.voxel, place, n);
    let rank = rankNear(corner.voxel, found.voxel, found.index);
    if (rank != NONE) { sum += vec2f(distances[rank], 1.0) * corner.weight; }
  }
  return sum.x / sum.y;
}

fn visit(found: Visit) -> bool {
  let own = distances[treeRankInLeaf(found.index, slotOf(found.voxel, 3u))];
  let isFirst = lastEnd == -FAR;
  let isJoined = (found.near - lastEnd) * largest(abs(walk.direction)) < 0.05;
  let isNear = abs(own) <= params.reach;
  var ends = vec2f(found.near, found.near + found.length);
  var values = vec2f(own);
  // Steps 0 and 1 read the ends, and the others close in on a crossing. One call keeps the kernel small.
  var t = ends.x;
  for (var step = u32(isJoined); isNear && step < 5u; step++) {
    if (step == 1u) { t = ends.y; }
    let value = distanceAt(found, t);
    if (step == 0u) {
      lastDistance = value;
      continue;
    }
    if (step == 1u) {
      values = vec2f(lastDistance, value);
      hasHit = (values.x < 0.0) != (values.y < 0.0);
      isLeaving = values.x < 0.0;
      if (!hasHit) { break; }
    } else if ((value < 0.0) == (values.x < 0.0)) {
      ends.x = t;
      values.x = value;
    } else {
      ends.y = t;
      values.y = value;
    }
    t = mix(ends.x, ends.y, values.x / (values.x - values.y));
  }
  isCap = isFirst && walk.isCut && values.x < 0.0;
  hasHit = hasHit || isCap;
  hit = found;
  hit.near = t;
  lastEnd = found.near + found.length;
  lastDistance = values.y;
  return hasHit;
}

// Of a quadratic B-spline through the 27 nearest voxels. That of the trilinear field would show each voxel as a facet.
fn gradientAt(place: vec3f) -> vec3f {
  let own = distances[treeRankInLeaf(hit.index, slotOf(hit.voxel, 3u))];
  var values = vec4f();
  var weights = vec4f();
  for (var n = 0; n < 27; n++) {
    let step = vec3i(n / 9, n / 3 % 3, n % 3) - 1;
    let rank = rankNear(hit.voxel + step, hit.voxel, hit.index);
    if (rank == NONE) { continue; }
    let apart = place - 0.5 - vec3f(step);
    let rest = 1.5 - abs(apart);
    let weight = select(0.5 * rest * rest, 0.75 - apart * apart, step == vec3i());
    let slope = select(rest * vec3f(step), -2.0 * apart, step == vec3i());
    let both = vec4f(slope * weight.yzx * weight.zxy, weight.x * weight.y * weight.z);
    values += both * (distances[rank] - own) / params.reach;
    weights += both;
  }
  return values.xyz - weights.xyz * values.w / weights.w;
}

fn shownOf(ray: Ray) -> Pixel {
  if (isCap) {
    let voxel = hit.voxel + vec3i(floor(offsetFrom(hit.voxel, ray, walk.near)));
    return pixelOn(voxel, walk.near, cutFace(), CUT | SMOOTH);
  }
  let gradient = gradientAt(saturate(offsetFrom(hit.voxel, ray, hit.near)));
  // From within, it is the inner side that shows.
  return pixelOn(hit.voxel, hit.near, select(gradient, -gradient, isLeaving), SMOOTH);
}
