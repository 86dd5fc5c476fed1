// What there is to know about each vertex. A thread has one.
#include "tree/tree.wgsl" as grid
#include "ops/to-mesh/face.wgsl"
#include "ops/to-mesh/frame.wgsl"
#include "ops/to-mesh/level.wgsl"

// Smoothing keeps a vertex this far from the centres of voxels without values, so that no part shrinks to nothing.
const OCCUPANCY_MARGIN = 0.125;

struct Params {
  count: u32,
  hasColors: u32,
  noColor: u32,
}

var<uniform> params: Params;
var<storage, read> colors: array<u32>;
var<storage, read_write> shares: array<f32>;
var<storage, read_write> positions: array<f32>;
var<storage, read_write> normals: array<f32>;
var<storage, read_write> vertexColors: array<u32>;

fn levelAt(blockId: u32, voxel: vec3i) -> f32 {
  let place = placeOf(blockId, voxel);
  let rank = gridRankInLeaf(blocks[place.blockId].leaf, place.slot);
  if (rank != NONE) { return levelOf(values[rank]); }
  if (blocks[place.blockId].isTile != 0u) { return levelOf(blocks[place.blockId].value); }
  return select(levels.outside, -abs(levels.inside), isInside(blockId, voxel));
}

// Where the occupancy, blurred over three voxels each way, is one half. A wall or gap of one voxel keeps its width.
fn blurredShare(crossing: Crossing) -> f32 {
  let along = unitAlong(crossing.axis);
  let startsInside = isInside(crossing.blockId, crossing.voxel);
  var sums = vec4f();
  for (var step = 0; step < 4; step++) {
    for (var n = 0; n < 9; n++) {
      let across = vec2i(n / 3, n % 3) - 1;
      let voxel = crossing.voxel + along * (step - 1) + along.zxy * across.x + along.yzx * across.y;
      let isAsStart = isInside(crossing.blockId, voxel) == startsInside;
      if (n == 4 && isAsStart != (step < 2)) { return 0.5; }
      sums[step] += f32(i32(isAsStart) * (2 - abs(across.x)) * (2 - abs(across.y)));
    }
  }
  let ends = vec2f(dot(sums.xyz, vec3f(1.0, 2.0, 1.0)), dot(sums.yzw, vec3f(1.0, 2.0, 1.0)));
  return clamp((ends.x - 32.0) / max(ends.x - ends.y, 1.0), OCCUPANCY_MARGIN, 1.0 - OCCUPANCY_MARGIN);
}

// How far along its edge the vertex lies.
fn shareOf(crossing: Crossing) -> f32 {
  if (levels.kind == OCCUPANCY) { return blurredShare(crossing); }
  let start = abs(levelAt(crossing.blockId, crossing.voxel));
  let end = abs(levelAt(crossing.blockId, crossing.voxel + unitAlong(crossing.axis)));
  return saturate(start / max(start + end, 1e-37));
}

// Of the emptiness, blurred with binomial weights.
fn blurredGradient(crossing: Crossing) -> vec3f {
  let along = unitAlong(crossing.axis);
  var gradient = vec3f();
  for (var n = 0; n < 100; n++) {
    let step = vec3i(n / 25 - 1, n / 5 % 5 - 2, n % 5 - 2);
    let offset = along * step.x + along.zxy * step.y + along.yzx * step.z;
    if (!isInside(crossing.blockId, crossing.voxel + offset)) { continue; }
    let weights = select(select(vec2f(1.0), vec2f(4.0), abs(step.yz) == vec2i(1)), vec2f(6.0), step.yz == vec2i());
    let weight = select(1.0, 3.0, step.x == 0 || step.x == 1) * weights.x * weights.y;
    // The weights along the edge have three quarters of the others' variance.
    gradient -= weight * (vec3f(offset) - 0.5 * vec3f(along)) * (1.0 + vec3f(along) / 3.0);
  }
  return gradient;
}

fn gradientAt(blockId: u32, voxel: vec3i) -> vec3f {
  var gradient = vec3f();
  for (var axis = 0u; axis < 3u; axis++) {
    gradient[axis] = levelAt(blockId, voxel + unitAlong(axis)) - levelAt(blockId, voxel - unitAlong(axis));
  }
  return gradient;
}

fn normalOf(crossing: Crossing, share: f32) -> vec3f {
  let along = unitAlong(crossing.axis);
  var gradient: vec3f;
  if (levels.kind == OCCUPANCY) {
    gradient = blurredGradient(crossing);
  } else {
    gradient = mix(gradientAt(crossing.blockId, crossing.voxel), gradientAt(crossing.blockId, crossing.voxel + along), share);
  }
  gradient /= max(max(abs(gradient.x), abs(gradient.y)), max(abs(gradient.z), 1e-37));
  // Across a thin wall, or in noise, the neighbours can say nothing or contradict the edge itself.
  let outward = vec3f(along) * select(-1.0, 1.0, isInside(crossing.blockId, crossing.voxel));
  let agreement = dot(gradient, outward);
  if (agreement < -0.25 || dot(gradient, gradient) < 0.5) { gradient += outward * (1.0 - agreement); }
  return normalize(turned(frame.cofactors, gradient));
}

// The colour's bytes, and whether the voxel has one.
fn colorAt(blockId: u32, voxel: vec3i) -> vec2u {
  let place = placeOf(blockId, voxel);
  let rank = gridRankInLeaf(blocks[place.blockId].leaf, place.slot);
  if (rank != NONE) { return vec2u(colors[rank], 1u); }
  return vec2u(blocks[place.blockId].color, blocks[place.blockId].isTile);
}

fn colorOf(crossing: Crossing, share: f32) -> u32 {
  let start = colorAt(crossing.blockId, crossing.voxel);
  let end = colorAt(crossing.blockId, crossing.voxel + unitAlong(crossing.axis));
  if (start.y + end.y == 0u) { return params.noColor; }
  return pack4x8unorm(mix(unpack4x8unorm(start.x), unpack4x8unorm(end.x), select(f32(end.y), share, start.y == end.y)));
}

@compute @workgroup_size(GROUP)
fn writeShares(@builtin(global_invocation_id) id: vec3u) {
  let vertex = threadIndex(id);
  if (vertex < params.count) { shares[vertex] = shareOf(crossingOf(vertex)); }
}

@compute @workgroup_size(GROUP)
fn writePositions(@builtin(global_invocation_id) id: vec3u) {
  let vertex = threadIndex(id);
  if (vertex >= params.count) { return; }
  let crossing = crossingOf(vertex);
  let along = unitAlong(crossing.axis);
  let share = clamp(shareOf(crossing), frame.margin, 1.0 - frame.margin);
  // The vertices around a voxel all start from the same rounded centre, so the margin keeps them apart.
  let nearer = i32(share > 0.5);
  let voxel = blocks[crossing.blockId].origin + crossing.voxel + along * nearer - frame.base;
  let centre = turned(frame.matrix, vec3f(voxel)) + frame.translation;
  let position = centre + frame.matrix[crossing.axis].xyz * (share - f32(nearer));
  let normal = normalOf(crossing, share);
  for (var axis = 0u; axis < 3u; axis++) {
    positions[vertex * 3u + axis] = position[axis];
    normals[vertex * 3u + axis] = normal[axis];
  }
}

@compute @workgroup_size(GROUP)
fn writeColors(@builtin(global_invocation_id) id: vec3u) {
  let vertex = threadIndex(id);
  if (vertex >= params.count) { return; }
  let crossing = crossingOf(vertex);
  vertexColors[vertex] = colorOf(crossing, shareOf(crossing));
}

// Each crossed edge passes through a face of an inside voxel.
@compute @workgroup_size(GROUP)
fn writeFaces(@builtin(global_invocation_id) id: vec3u) {
  let face = threadIndex(id);
  if (face >= params.count) { return; }
  let crossing = crossingOf(face);
  let side = isInside(crossing.blockId, crossing.voxel);
  var color = 0u;
  if (params.hasColors != 0u) { color = colorOf(crossing, f32(!side)); }
  faces[face] = Face(crossing.blockId, faceCode(crossing, side), color, 0u, 0u);
}
