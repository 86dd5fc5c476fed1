// One layer of a grid as smoke, which absorbs light and scatters that of the sun and the sky.
//
// Layers and grids are drawn one after another, although they interleave along a ray. So each takes the fog that a
// pixel already has as spread evenly between its first and last depth. The opacity is exact, and only the mix is not.
#include "viewer/walk.wgsl"
#include "viewer/color.wgsl"
#include "viewer/cells.wgsl" as shadow

const VISITS_NODES = false;
const BLURS = false;
const MAX_TILE_STEPS = 48.0;

struct Gathered {
  // In linear light, with the sum of the weights.
  color: vec4f,
  transmittance: f32,
  // The first and the last, and the weighted sum.
  depths: vec3f,
}

var<private> gathered: Gathered;
var<private> earlierTransmittance: f32;
var<private> earlierDepths: vec3f;

fn interpolatedDensity(found: Visit, own: f32, position: vec3f) -> f32 {
  let place = saturate(position - fromEye(found.voxel));
  var sum = 0.0;
  for (var n = 0u; n < 8u; n++) {
    let corner = cornerOf(found.voxel, place, n);
    let leaf = leafNear(corner.voxel, found.voxel, found.index);
    let rank = treeRankInLeaf(leaf, slotOf(corner.voxel, 3u));
    if (rank != NONE) {
      sum += densityOf(rank) * corner.weight;
    } else if (leaf == NONE && medium.hasTiles != 0u) {
      sum += own * corner.weight;
    }
  }
  return sum;
}

fn lightAt(position: vec3f) -> vec3f {
  let depths = shadowAt(inCells(position));
  // The second term stands for light that has scattered more than once, and so gets further.
  let sun = 0.8 * exp(-depths.x) + 0.2 * exp(-0.3 * depths.x);
  return vec3f(1.0, 0.92, 0.8) * sun + vec3f(0.2, 0.24, 0.32) * mix(0.3, 1.0, exp(-0.6 * depths.y));
}

fn visit(found: Visit) -> bool {
  let rank = treeRankInLeaf(found.index, slotOf(found.voxel, 3u));
  let own = densityOf(rank);
  // A tile is even, but its light is not.
  let steps = clamp(ceil(found.length * length(walk.direction) * entryWidth() / medium.cellWidth), 1.0, select(MAX_TILE_STEPS, 1.0, grid.spanBits == 0u));
  let stride = found.length / steps;
  for (var step = 0.5; step < steps; step += 1.0) {
    let t = found.near + stride * step;
    let position = (walk.origin + walk.direction * t) * entryWidth();
    var density = own;
    if (grid.spanBits == 0u && medium.density.x != 0.0 && voxelPixelsAt(t) > 1.5) { density = interpolatedDensity(found, own, position); }
    if (density <= 0.0) { continue; }
    let opacity = 1.0 - exp(-medium.extinction * density * stride * length(grid.toView * walk.direction) * entryWidth());
    let passed = saturate((t - earlierDepths.x) / max(earlierDepths.y - earlierDepths.x, 1e-20));
    let weight = opacity * gathered.transmittance * pow(earlierTransmittance, passed);
    let color = colorOf(rank, dot(grid.toView * position, view.zenith), cellOf(found.voxel));
    gathered.color += vec4f(pow(color + 1e-5, vec3f(2.2)) * lightAt(position), 1.0) * weight;
    gathered.transmittance *= 1.0 - opacity;
    gathered.depths = vec3f(min(gathered.depths.x, t - stride * 0.5), t + stride * 0.5, gathered.depths.z + t * weight);
    if (gathered.transmittance < 0.005) { return true; }
  }
  return false;
}

@compute @workgroup_size(TILE, TILE)
fn gatherFog(@builtin(global_invocation_id) id: vec3u) {
  let pixel = pixelOf(id);
  if (isOutside(pixel)) { return; }
  let index = indexOf(pixel);
  let earlier = unpack4x8unorm(pixels[index].overlay);
  let isFogged = (pixels[index].tag & FOGGED) != 0u;
  earlierTransmittance = max(1.0 - earlier.a, 0.004);
  earlierDepths = select(vec3f(FAR, -FAR, 0.0), bitcast<vec3f>(pixels[index].voxel), isFogged);
  gathered = Gathered(vec4f(), 1.0, vec3f(FAR, -FAR, 0.0));
  beginPixelWalk(pixel);
  walkTree();
  if (gathered.color.a < 1e-4) { return; }

  let opacity = 1.0 - (1.0 - earlier.a) * gathered.transmittance;
  let earlierShare = max(opacity - gathered.color.a, 0.0);
  let total = gathered.color + vec4f(pow(earlier.rgb / max(earlier.a, 1e-3) + 1e-5, vec3f(2.2)), 1.0) * earlierShare;
  pixels[index].overlay = pack4x8unorm(vec4f(pow(saturate(total.rgb / total.a) + 1e-6, vec3f(1.0 / 2.2)), 1.0) * opacity);
  let middle = (gathered.depths.z + earlierDepths.z * earlierShare) / total.a;
  pixels[index].voxel = bitcast<vec3i>(vec3f(min(gathered.depths.x, earlierDepths.x), max(gathered.depths.y, earlierDepths.y), middle));
  pixels[index].tag |= FOGGED;
}
