// Visits the rows of voxels around each point. Which side of a radius a voxel lies on is decided in integers. The
// including file defines `fn visitRow(row: Row)`.
#include "gpu/dispatch.wgsl"
#include "ops/mesh/position.wgsl"

struct Spheres {
  // Squares of radii, in position units. The band holds those from `inner` up to but not including `outer`.
  inner: vec2u,
  middle: vec2u,
  outer: vec2u,
  // No voxel of the band is more than this many from the point's own, along any axis.
  reach: i32,
  // The threads that share the rows of a point.
  threadsPerPoint: u32,
  firstPoint: u32,
  pointCount: u32,
}

struct Row {
  // The voxel level with the point.
  voxel: vec3i,
  // Along z, from the point to that voxel.
  offset: i32,
  // The squared distance from the point to the row.
  square: vec2u,
}

var<uniform> spheres: Spheres;

fn squareOf(a: i32) -> vec2u {
  return multiplyWide(u32(abs(a)), u32(abs(a)));
}

fn toFloat(a: vec2u) -> f32 {
  return f32(a.y) * 0x1p32f + f32(a.x);
}

fn squareAt(row: Row, step: i32) -> vec2u {
  return add64(row.square, squareOf(row.offset + step * VOXEL));
}

// A first and last step along the row that include all those whose square is below a limit.
fn chordSteps(row: Row, square: vec2u) -> vec2i {
  let room = select(0.0, toFloat(subtract64(square, row.square)), less64(row.square, square));
  let half = sqrt(room) / f32(VOXEL) + 0.01;
  let centre = f32(-row.offset) / f32(VOXEL);
  return vec2i(i32(ceil(centre - half)), i32(floor(centre + half)));
}

@compute @workgroup_size(GROUP)
fn visitSpheres(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id) / spheres.threadsPerPoint;
  if (index >= spheres.pointCount) { return; }
  let point = loadPoint(spheres.firstPoint + index);
  if (isSkipped(point)) { return; }
  let centre = voxelOf(point);
  let position = positionFrom(centre, point);
  let width = u32(2 * spheres.reach + 1);
  for (var row = threadIndex(id) % spheres.threadsPerPoint; row < width * width; row += spheres.threadsPerPoint) {
    let steps = vec2i(vec2u(row / width, row % width)) - spheres.reach;
    let offset = steps * VOXEL - position.xy;
    let square = add64(squareOf(offset.x), squareOf(offset.y));
    if (less64(square, spheres.outer)) { visitRow(Row(centre + vec3i(steps, 0), -position.z, square)); }
  }
}
