// Finds the row of each entry of a layer that has been marked.
#include "tree/channels/each-voxel.wgsl"
#include "formats/volume/node-at.wgsl"
#include "formats/volume/slots.wgsl"

struct Params {
  level: u32,
}

var<uniform> params: Params;
var<storage, read_write> places: array<u32>;

fn visitVoxel(entry: vec3i, rank: u32) {
  let voxel = entry << vec3u(slotShift(params.level));
  let slot = slotAt(params.level, voxel);
  places[rank] = listedRow(wordOf(params.level, nodeAt(params.level, voxel), slot), slot);
}
