// What fog is made of, and a coarse box of cells over it in which its light is worked out.
#include "viewer/placement.wgsl"
#include "viewer/values.wgsl" as density

// Beyond this many times the mean, a few voxels would hide all the others.
const MAX_DENSITY = 6.0;

struct Medium {
  // The first voxel of the box.
  corner: vec3i,
  // In voxels.
  cellWidth: f32,
  cells: vec3u,
  // For each unit of view space, at density 1.
  extinction: f32,
  // The density is value * x + y. With x at zero there is no field to read.
  density: vec2f,
  // Whether a missing leaf may be a tile.
  hasTiles: u32,
}

var<uniform> medium: Medium;

fn densityOf(rank: u32) -> f32 {
  if (medium.density.x == 0.0) { return medium.density.y; }
  return clamp(densityScalarAt(rank) * medium.density.x + medium.density.y, 0.0, MAX_DENSITY);
}

fn cellIndex(cell: vec3u) -> u32 {
  return (cell.x * medium.cells.y + cell.y) * medium.cells.z + cell.z;
}

// A position in voxels from the eye, as one in cells from the corner of the box.
fn inCells(position: vec3f) -> vec3f {
  return (position - fromEye(medium.corner)) / medium.cellWidth;
}
