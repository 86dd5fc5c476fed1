// A grid as a glowing, absorbing volume.
#include "viewer/walk.wgsl"
#include "viewer/color.wgsl"
#include "viewer/values.wgsl" as density

const VISITS_NODES = false;
const BLURS = false;

struct Params {
  // For each voxel of distance.
  extinction: f32,
  // The density is value * x + y. With x at zero there is no field to read.
  density: vec2f,
}

var<uniform> params: Params;
var<private> gathered: vec4f;

fn visit(found: Visit) -> bool {
  let rank = treeRankInLeaf(found.index, slotOf(found.voxel, 3u));
  var density = params.density.y;
  if (params.density.x != 0.0) { density = clamp(densityScalarAt(rank) * params.density.x + density, 0.0, 4.0); }
  let opacity = 1.0 - exp(-params.extinction * density * found.length * length(walk.direction));
  let height = dot((fromEye(found.voxel) + 0.5) / grid.voxelsPerUnit, view.zenith);
  gathered += vec4f(colorOf(rank, height, cellOf(found.voxel)), 1.0) * opacity * (1.0 - gathered.a);
  return gathered.a > 0.99;
}

@compute @workgroup_size(TILE, TILE)
fn gatherFog(@builtin(global_invocation_id) id: vec3u) {
  let pixel = pixelOf(id);
  if (isOutside(pixel)) { return; }
  beginPixelWalk(pixel);
  walkTree();
  addOverlay(indexOf(pixel), gathered);
}
