// Moves a surface inward, but leaves every part a least thickness, so that a sheet gets no holes.
#include "ops/level-set/bricks.wgsl"

// How many voxels inward the far side of a thin part is looked for.
const PROBE = 6;

struct Params {
  width: i32,
  // Half the least thickness.
  least: i32,
  // How far to move where no points say otherwise, and the most to move where they do.
  usual: i32,
  most: i32,
  hasPoints: u32,
}

var<uniform> params: Params;
// Words of the sums of the depths of the points nearby, each times its weight, and of their weights.
var<storage, read> depths: array<i32>;
var<storage, read> weights: array<i32>;

// A voxel full of points weighs ONE.
const USUAL_WEIGHT = 4;

fn wantedAt(index: u32) -> i32 {
  if (params.hasPoints == 0u) { return params.usual; }
  let weight = distanceOf(weights[index]) + USUAL_WEIGHT;
  let depth = distanceOf(depths[index]) + mixed(0, params.usual, USUAL_WEIGHT);
  return sign(depth) * min(shareOf(min(abs(depth), 8 * weight), 8 * weight) * 8, params.most);
}

fn depthAt(index: u32, offset: vec3i) -> i32 {
  var corners: array<i32, 8>;
  for (var corner = 0u; corner < 8u; corner++) {
    corners[corner] = clamp(distanceNear(index, (offset >> vec3u(DISTANCE_BITS)) + childAt(corner, 1u)), -params.width, params.width);
  }
  return -trilinear(corners, offset & vec3i(ONE - 1));
}

// Half the thickness of the part behind a voxel. Depths rise and fall at a slope of 1, so one beyond the ridge tells.
fn ridgeDepth(index: u32, distance: i32) -> i32 {
  let before = min(distancesBeside(index, -1), vec3i(params.width));
  let after = min(distancesBeside(index, 1), vec3i(params.width));
  // One-sided, since on a ridge the two sides cancel.
  let rise = max(max(before, after) - distance, vec3i());
  let slope = max(lengthOf(rise), 1);
  let inward = select(vec3i(-1), vec3i(1), before > after) * vec3i(shareOf(rise.x, slope), shareOf(rise.y, slope), shareOf(rise.z, slope));
  var steps = 2;
  var depth = depthAt(index, inward * steps);
  while (steps < PROBE && (depth > 0 || depth > -distance)) {
    steps += 2;
    depth = depthAt(index, inward * steps);
  }
  return (depth - distance + steps * ONE) / 2;
}

@compute @workgroup_size(GROUP)
fn thin(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (isPastBricks(index)) { return; }
  let distance = clamp(distanceOf(words[index]), -params.width, params.width);
  var moved = max(wantedAt(index), -ONE);
  if (moved > 0 && distance < 2 * ONE && distance + moved > -2 * ONE) { moved = clamp(ridgeDepth(index, distance) - params.least, 0, moved); }
  result[index] = wordOf(distance + moved, false);
}
