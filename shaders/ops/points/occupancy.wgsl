// How full the fullest voxel is, and whether its points all coincide.
#include "ops/points/rank.wgsl"

struct Params {
  voxelCount: u32,
}

// All start as zero, so each minimum is kept as the maximum of the inverted bits.
struct Fullest {
  points: atomic<u32>,
  invertedRank: atomic<u32>,
  // The union of the six words of each point's world position, and of their inverses.
  ones: array<atomic<u32>, 6>,
  zeros: array<atomic<u32>, 6>,
}

var<uniform> params: Params;
var<storage, read_write> counts: array<atomic<u32>>;
var<storage, read_write> fullest: Fullest;

@compute @workgroup_size(GROUP)
fn countPoints(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index >= chunk.count) { return; }
  let rank = rankOfPoint(loadPoint(index));
  if (rank != NONE) { atomicAdd(&counts[rank], 1u); }
}

@compute @workgroup_size(GROUP)
fn findMost(@builtin(global_invocation_id) id: vec3u) {
  let rank = threadIndex(id);
  if (rank >= params.voxelCount) { return; }
  let count = atomicLoad(&counts[rank]);
  if (count > atomicLoad(&fullest.points)) { atomicMax(&fullest.points, count); }
}

@compute @workgroup_size(GROUP)
fn findFirstFullest(@builtin(global_invocation_id) id: vec3u) {
  let rank = threadIndex(id);
  if (rank >= params.voxelCount || atomicLoad(&counts[rank]) != atomicLoad(&fullest.points)) { return; }
  atomicMax(&fullest.invertedRank, ~rank);
}

@compute @workgroup_size(GROUP)
fn comparePoints(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index >= chunk.count) { return; }
  let point = loadPoint(index);
  if (rankOfPoint(point) != ~atomicLoad(&fullest.invertedRank)) { return; }
  for (var word = 0u; word < 6u; word++) {
    // Adding zero turns -0 into 0.
    let bits = addFloat64(worldCoordinate(point, word / 2u), Float64())[word % 2u];
    if ((bits & ~atomicLoad(&fullest.ones[word])) != 0u) { atomicOr(&fullest.ones[word], bits); }
    if ((~bits & ~atomicLoad(&fullest.zeros[word])) != 0u) { atomicOr(&fullest.zeros[word], ~bits); }
  }
}
