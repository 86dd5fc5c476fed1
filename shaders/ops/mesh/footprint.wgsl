// Cuts the surroundings of a triangle into tiles, one for each thread. Seen along the axis nearest to its normal, they
// cover a parallelogram on its longest edge, so a slanted sliver gets as few as an upright one. Floats only choose which
// voxels are looked at, with slack; integers decide about each.
#include "gpu/dispatch.wgsl"
#include "ops/mesh/triangle.wgsl"

const TILE = 12i;

struct Cover {
  // How far around a triangle to look, in position units.
  reach: i32,
  // Look along z, whatever the normal.
  alongZ: u32,
  firstTriangle: u32,
  triangleCount: u32,
}

// Vectors here are in the order of `axes`: along the longest edge, across it, and the line of sight.
struct Footprint {
  axes: vec3u,
  // The box of voxels within reach, from the base. It may be empty.
  low: vec3i,
  high: vec3i,
  corner: vec3f,
  normal: vec3f,
  // Across the edge, the voxels of the strip of tiles that starts u past the corner begin at `slope * u + start`.
  slope: f32,
  start: f32,
  width: f32,
  strips: u32,
}

var<uniform> cover: Cover;

fn inOrder(a: vec3i, axes: vec3u) -> vec3i {
  return vec3i(a[axes.x], a[axes.y], a[axes.z]);
}

fn inVoxels(position: vec3i) -> vec3f {
  return vec3f(position) / f32(VOXEL);
}

fn lengthAcross(edge: vec3i) -> i32 {
  return max(abs(edge.x), abs(edge.y));
}

fn footprintOf(triangle: Triangle) -> Footprint {
  let normal = normalDirection(triangle);
  let size = abs(normal);
  var sight = select(select(2u, 1u, size.y > size.z), 0u, size.x > max(size.y, size.z));
  if (cover.alongZ != 0u) { sight = 2u; }
  var axes = (vec3u(1u, 2u, 0u) + sight) % 3u;

  var edge = inOrder(triangle.b - triangle.a, axes);
  let second = inOrder(triangle.c - triangle.b, axes);
  let third = inOrder(triangle.a - triangle.c, axes);
  edge = select(edge, second, lengthAcross(second) > lengthAcross(edge));
  edge = select(edge, third, lengthAcross(third) > lengthAcross(edge));
  if (abs(edge.y) > abs(edge.x)) {
    axes = axes.yxz;
    edge = edge.yxz;
  }

  let a = inOrder(triangle.a, axes);
  let b = inOrder(triangle.b, axes);
  let c = inOrder(triangle.c, axes);
  // A voxel holds its low faces but not its high ones, as for points.
  let low = (min(a, min(b, c)) - cover.reach + VOXEL - i32(cover.reach == 0)) >> vec3u(POSITION_BITS);
  let high = (max(a, max(b, c)) + cover.reach) >> vec3u(POSITION_BITS);

  let slope = f32(edge.y) / f32(select(edge.x, 1, edge.x == 0));
  let offsets = vec2f(dot(inVoxels(b - a).xy, vec2f(-slope, 1.0)), dot(inVoxels(c - a).xy, vec2f(-slope, 1.0)));
  let margin = f32(cover.reach) / f32(VOXEL) * (1.0 + abs(slope)) + 1.0;
  let drift = slope * f32(TILE);
  let start = min(0.0, min(offsets.x, offsets.y)) + min(drift, 0.0) - margin;
  let end = max(0.0, max(offsets.x, offsets.y)) + max(drift, 0.0) + margin;
  let strips = select(u32((high.x - low.x) / TILE + 1), 0u, any(high.xy < low.xy));
  return Footprint(axes, low, high, inVoxels(a), normalize(vec3f(inOrder(normal, axes))), slope, start, end - start, strips);
}
