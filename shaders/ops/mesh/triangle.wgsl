// The triangles of a mesh that has been placed on a lattice.
#include "ops/mesh/fixed.wgsl"

struct Placed {
  // Positions count from the centre of this voxel, and none is negative.
  base: vec3i,
}

// The edge from a to b is the longest.
struct Triangle {
  corners: vec3u,
  a: vec3i,
  b: vec3i,
  c: vec3i,
}

// Unit vectors. A triangle without area gets any that are square to each other.
struct Frame {
  normal: vec3i,
  ab: vec3i,
  bc: vec3i,
  ca: vec3i,
}

var<uniform> placed: Placed;
var<storage, read> vertices: array<i32>;
var<storage, read> triangles: array<u32>;

fn positionOf(voxel: vec3i) -> vec3i {
  return (voxel - placed.base) * VOXEL;
}

fn loadVertex(index: u32) -> vec3i {
  return vec3i(vertices[index * 3u], vertices[index * 3u + 1u], vertices[index * 3u + 2u]);
}

fn loadTriangle(index: u32) -> Triangle {
  let corners = vec3u(triangles[index * 3u], triangles[index * 3u + 1u], triangles[index * 3u + 2u]);
  let a = loadVertex(corners.x);
  let b = loadVertex(corners.y);
  let c = loadVertex(corners.z);
  let ab = dotWide(b - a, b - a);
  let bc = dotWide(c - b, c - b);
  let ca = dotWide(a - c, a - c);
  if (less64(ab, ca) && less64(bc, ca)) { return Triangle(corners.zxy, c, a, b); }
  if (less64(ab, bc)) { return Triangle(corners.yzx, b, c, a); }
  return Triangle(corners, a, b, c);
}

fn directionOr(direction: vec3i, fallback: vec3i) -> vec3i {
  return select(direction, fallback, isZero(direction));
}

fn normalDirection(triangle: Triangle) -> vec3i {
  let edge = directionOr(triangle.b - triangle.a, vec3i(1, 0, 0));
  let anyNormal = directionOr(vec3i(-edge.y, edge.x, 0), vec3i(1, 0, 0));
  return directionOr(crossDirection(edge, triangle.c - triangle.a), anyNormal);
}

fn frameOf(triangle: Triangle) -> Frame {
  let edge = directionOr(triangle.b - triangle.a, vec3i(1, 0, 0));
  return Frame(
    unitOf(normalDirection(triangle)),
    unitOf(edge),
    unitOf(directionOr(triangle.c - triangle.b, edge)),
    unitOf(directionOr(triangle.a - triangle.c, edge)),
  );
}
