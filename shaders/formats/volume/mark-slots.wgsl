// Sets a layer's bits in a plane. `level` is that of the nodes whose slots are as wide as the layer's entries.
#include "tree/channels/each-voxel.wgsl"
#include "formats/volume/node-at.wgsl"
#include "formats/volume/planes.wgsl"

struct Params {
  level: u32,
  plane: u32,
}

var<uniform> params: Params;
var<storage, read_write> slots: array<atomic<u32>>;

fn visitVoxel(entry: vec3i, rank: u32) {
  let voxel = entry << vec3u(slotShift(params.level));
  let slot = slotAt(params.level, voxel);
  atomicOr(&slots[params.plane + wordOf(params.level, nodeAt(params.level, voxel), slot)], 1u << (slot & 31u));
}

// For a layer of voxels, whose masks can be copied whole. One thread a leaf.
@compute @workgroup_size(GROUP)
fn markLeaves(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id);
  if (leaf >= visiting.leafCount) { return; }
  let first = params.plane + wordOf(LEAF, nodeAt(LEAF, visitedLeaves[leaf].origin), 0u);
  for (var word = 0u; word < maskWords(LEAF); word++) {
    atomicOr(&slots[first + word], visitedLeaves[leaf].slabs[word >> 1u][word & 1u]);
  }
}
