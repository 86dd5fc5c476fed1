// Where a grid lies in view space. Positions are counted in voxels from the eye, along the grid's own axes; voxel ijk
// spans ijk to ijk + 1.
#include "viewer/view.wgsl"

struct Placement {
  // The eye as a root tile and a position within it, which keeps precision at any index.
  eyeTile: vec3i,
  layer: u32,
  eyeInTile: vec3f,
  // Each entry of the tree being drawn is 2^spanBits voxels wide: a voxel, or a tile.
  spanBits: u32,
  toVoxels: mat3x3f,
  toView: mat3x3f,
  // The length in view space of each edge of a voxel.
  widths: vec3f,
  // What has dot(position, section.xyz) above section.w in view space is hidden.
  section: vec4f,
}

var<uniform> grid: Placement;

fn fromEye(voxel: vec3i) -> vec3f {
  return vec3f((voxel >> vec3u(12u)) - grid.eyeTile) * 4096.0 + vec3f(voxel & vec3i(4095)) - grid.eyeInTile;
}

// In view space.
fn centreOf(voxel: vec3i) -> vec3f {
  return grid.toView * (fromEye(voxel) + 0.5);
}

fn entryWidth() -> f32 {
  return f32(1u << grid.spanBits);
}

fn entryOf(voxel: vec3i) -> vec3i {
  return voxel >> vec3u(grid.spanBits);
}

// The low corner of an entry, counted in entries.
fn entryFromEye(entry: vec3i) -> vec3f {
  return fromEye(entry << vec3u(grid.spanBits)) / entryWidth();
}

fn voxelPixelsAt(depth: f32) -> f32 {
  return largest(grid.widths) / footprint(depth);
}

fn isClipped(voxel: vec3i) -> bool {
  return dot(centreOf(voxel), grid.section.xyz) > grid.section.w;
}

// The direction in view space in which a function of the voxels' axes rises.
fn normalOf(gradient: vec3f) -> vec3f {
  let direction = gradient * grid.toVoxels;
  return normalize(direction / max(largest(abs(direction)), 1e-30) + 1e-6);
}

// Where a ray is at a depth, from the low corner of a voxel.
fn offsetFrom(voxel: vec3i, ray: Ray, depth: f32) -> vec3f {
  return grid.toVoxels * pointOn(ray, depth) - fromEye(voxel);
}

// How much of a pixel the outline of a voxel's face covers. It fades out before the lines could crowd each other.
fn edgeCoverage(within: vec3f, axis: u32, depth: f32) -> f32 {
  let toEdges = min(within, 1.0 - within) * grid.widths / footprint(depth);
  let nearest = smallest(select(toEdges, vec3f(FAR), axisMask(axis)));
  return saturate(0.5 + 0.6 * view.pixelRatio - nearest) * smoothstep(5.0, 16.0, voxelPixelsAt(depth));
}
