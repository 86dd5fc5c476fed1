// Turns each voxel's `nearness` into a distance in world units, in place.
#include "gpu/dispatch.wgsl"
#include "ops/mesh/band.wgsl"
#include "tree/tree.wgsl" as grid

struct Params {
  count: u32,
  // The world size of the band's unit.
  unit: f32,
  background: f32,
}

var<uniform> params: Params;
var<storage, read_write> values: array<u32>;
// Sixteen words a leaf.
var<storage, read> inside: array<u32>;

fn distanceAt(rank: u32) -> f32 {
  return min(sqrt(f32(band.width * band.width - values[rank])) * params.unit, params.background);
}

@compute @workgroup_size(GROUP)
fn writeUnsigned(@builtin(global_invocation_id) id: vec3u) {
  let rank = threadIndex(id);
  if (rank < params.count) { values[rank] = bitcast<u32>(distanceAt(rank)); }
}

// Half a leaf to a workgroup.
@compute @workgroup_size(GROUP)
fn writeSigned(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let leaf = groupIndex(group) / 2u;
  let slot = groupIndex(group) % 2u * GROUP + lane;
  if (leaf >= params.count) { return; }
  let rank = gridRankInLeaf(leaf, slot);
  if (rank == NONE) { return; }
  let isInside = ((inside[leaf * 16u + (slot >> 5u)] >> (slot & 31u)) & 1u) != 0u;
  // Readers test `value < 0`, which minus zero would fail.
  values[rank] = bitcast<u32>(select(distanceAt(rank), -max(distanceAt(rank), params.unit / 64.0), isInside));
}
