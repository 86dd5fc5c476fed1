// The cubes of nodes as wire frames. Rays find them, so millions cost no more than a few.
#include "viewer/walk.wgsl"

const VISITS_NODES = true;
const BLURS = false;

struct Params {
  // Leaf, lower and upper. A level with no opacity is not drawn.
  colors: array<vec4f, 3>,
  highlightColor: vec3f,
  highlightLevel: u32,
  highlightFirst: u32,
  highlightCount: u32,
  finest: u32,
  // The opacity of a leaf's faces, which give depth to the wires when no voxels do.
  fill: f32,
}

var<uniform> params: Params;
var<private> gathered: vec4f;

// The distance in pixels from the ray to the nearest unhidden edge of a cube.
fn distanceToEdges(corner: vec3i, width: f32) -> f32 {
  let low = grid.toView * (fromEye(corner) - walk.origin);
  let direction = grid.toView * walk.direction;
  var edges = grid.toView * width;
  var nearest = FAR;
  for (var axis = 0u; axis < 3u; axis++) {
    let size = grid.widths[axis] * width;
    let along = edges[0] / size;
    let across = direction - along * dot(direction, along);
    let squared = max(dot(across, across), 1e-12);
    for (var edge = 0u; edge < 4u; edge++) {
      let foot = low + edges[1] * f32(edge & 1u) + edges[2] * f32(edge >> 1u);
      let t = dot(foot, across) / squared;
      let apart = direction * t - foot;
      let distance = length(apart - along * clamp(dot(apart, along), 0.0, size)) / footprint(t);
      if (t > walk.near && t < walk.far) { nearest = min(nearest, distance); }
    }
    edges = mat3x3f(edges[1], edges[2], edges[0]);
  }
  return nearest;
}

fn visit(found: Visit) -> bool {
  var color = params.colors[u32(found.level >= LOWER_LEVEL) + u32(found.level == UPPER_LEVEL)];
  var fill = select(0.0, params.fill, found.level == LEAF_LEVEL);
  if (found.level == params.highlightLevel && found.index - params.highlightFirst < params.highlightCount) {
    color = vec4f(params.highlightColor, 1.0);
    fill = select(0.1, 0.25, found.level == LEAF_LEVEL);
  }
  if (color.a == 0.0) { return false; }
  let width = f32(1u << found.level);
  // Wires too close to tell apart become an even tint.
  let resolved = smoothstep(3.0, 12.0, voxelPixelsAt(found.near) * width / max(view.pixelRatio, 1.0));
  var wire = 0.0;
  if (resolved > 0.0) {
    let halfWidth = select(0.7, 0.35, found.level == LEAF_LEVEL) * view.pixelRatio;
    wire = saturate(0.5 + halfWidth - distanceToEdges(found.voxel, width)) * resolved * color.a;
  }
  let opacity = mix(mix(max(fill, 0.2), fill, resolved), 1.0, wire);
  let facing = dot(normalOf(faceEntered(found.axis)), view.sun);
  gathered += vec4f(color.rgb * mix(0.55 + 0.35 * facing * sqrt(resolved), 1.0, wire), 1.0) * opacity * (1.0 - gathered.a);
  return gathered.a > 0.97;
}

@compute @workgroup_size(TILE, TILE)
fn outlineNodes(@builtin(global_invocation_id) id: vec3u) {
  let pixel = pixelOf(id);
  if (isOutside(pixel)) { return; }
  beginPixelWalk(pixel);
  // Wires that lie in a voxel's face must still show.
  walk.far += 2.0 * footprint(walk.far);
  walk.finest = params.finest;
  walkTree();
  addOverlay(indexOf(pixel), gathered);
}
