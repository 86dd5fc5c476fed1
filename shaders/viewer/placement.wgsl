// Where a grid lies in view space. Positions are counted in voxels from the eye; voxel ijk spans ijk to ijk + 1.
#include "viewer/view.wgsl"

struct Placement {
  // The eye as a root tile and a position within it, which keeps precision at any index.
  eyeTile: vec3i,
  layer: u32,
  eyeInTile: vec3f,
  voxelsPerUnit: vec3f,
  // The voxels that the section plane leaves.
  clipMin: vec3i,
  clipMax: vec3i,
}

var<uniform> grid: Placement;

fn fromEye(voxel: vec3i) -> vec3f {
  return vec3f((voxel >> vec3u(12u)) - grid.eyeTile) * 4096.0 + vec3f(voxel & vec3i(4095)) - grid.eyeInTile;
}

fn voxelPixelsAt(depth: f32) -> f32 {
  return 1.0 / (footprint(depth) * smallest(grid.voxelsPerUnit));
}

fn isClipped(voxel: vec3i) -> bool {
  return any(voxel < grid.clipMin) || any(voxel > grid.clipMax);
}

// Whether this face of a voxel lies in the section plane.
fn isCut(voxel: vec3i, axis: u32, direction: vec3f) -> bool {
  return voxel[axis] == select(grid.clipMin, grid.clipMax, direction < vec3f())[axis];
}

// Where in a voxel a ray is at a depth, from 0 to 1.
fn withinVoxel(ray: Ray, depth: f32, voxel: vec3i) -> vec3f {
  return saturate(pointOn(ray, depth) * grid.voxelsPerUnit - fromEye(voxel));
}

// How much of a pixel the outline of a voxel's face covers. It fades out before the lines could crowd each other.
fn edgeCoverage(within: vec3f, axis: u32, depth: f32) -> f32 {
  let toEdges = min(within, 1.0 - within) / (grid.voxelsPerUnit * footprint(depth));
  let nearest = smallest(select(toEdges, vec3f(FAR), axisMask(axis)));
  return saturate(0.5 + 0.6 * view.pixelRatio - nearest) * smoothstep(5.0, 16.0, voxelPixelsAt(depth));
}
