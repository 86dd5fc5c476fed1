// Writes the indices of a run of voxels, by rank.
#include "tree/channels/each-voxel.wgsl"

struct Params {
  first: u32,
  count: u32,
}

var<uniform> params: Params;
var<storage, read_write> indices: array<i32>;

fn visitVoxel(voxel: vec3i, rank: u32) {
  let row = rank - params.first;
  if (row >= params.count) { return; }
  for (var axis = 0u; axis < 3u; axis++) { indices[3u * row + axis] = voxel[axis]; }
}
