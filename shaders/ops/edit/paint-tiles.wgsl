// Gives each tile of 8 voxels the colour of the last stroke that covers it.
#include "ops/edit/cell-fate.wgsl"
#include "tree/channels/each-voxel.wgsl"

var<storage, read_write> colors: array<u32>;

fn visitVoxel(cell: vec3i, rank: u32) {
  let color = fateOf(cell).color;
  if (color != 0u) { colors[rank] = color; }
}
