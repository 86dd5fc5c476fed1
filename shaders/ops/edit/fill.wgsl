// Gives one colour to the visited voxels, which the painted tree must have too.
#include "tree/channels/each-voxel.wgsl"
#include "tree/tree.wgsl" as painted

struct Params {
  color: u32,
}

var<uniform> params: Params;
var<storage, read_write> colors: array<u32>;

fn visitVoxel(voxel: vec3i, rank: u32) {
  colors[paintedFindVoxel(voxel)] = params.color;
}
