// Finds each voxel's mean position and the point nearest to it. Positions within a voxel are whole numbers of steps, so
// that every GPU picks the same point.
#include "gpu/dispatch.wgsl"
#include "ops/points/points.wgsl"
#include "ops/points/record-bits.wgsl" as removed
#include "tree/nodes.wgsl"

const STEP_BITS = 24;

struct Params {
  // The voxel's sides, as shares of its longest.
  sides: vec3f,
  // The number of the chunk's first record among all that compete.
  first: u32,
}

var<uniform> params: Params;
var<storage, read_write> ranks: array<u32>;
var<storage, read_write> offsets: array<f32>;
var<storage, read> means: array<f32>;
// Both are complemented, so that they start from zero.
var<storage, read_write> distances: array<atomic<u32>>;
var<storage, read_write> winners: array<atomic<u32>>;

// From the voxel's low corner.
fn stepsInVoxel(index: u32, axis: u32) -> i32 {
  let position = addFloat64(gridCoordinate(loadPoint(index), axis), FLOAT64_HALF);
  // Far from the anchor, float64 is coarser than a step.
  let unit = max(-STEP_BITS, unpackFloat64(position).exponent);
  return (floorFloat64(position, unit) << u32(unit + STEP_BITS)) & ((1 << u32(STEP_BITS)) - 1);
}

// The bits of a float32, which order as the distances do.
fn squaredDistance(index: u32, rank: u32) -> u32 {
  var sum = Float64();
  for (var axis = 0u; axis < 3u; axis++) {
    let steps = float64FromInt(stepsInVoxel(index, axis) - i32(means[3u * rank + axis]));
    let length = multiplyFloat64(steps, float64FromFloat32Bits(bitcast<u32>(params.sides[axis])));
    sum = addFloat64(sum, multiplyFloat64(length, length));
  }
  return float64ToFloat32Bits(sum);
}

@compute @workgroup_size(GROUP)
fn forgetRemoved(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index < chunk.count && removedHas(index)) { ranks[index] = NONE; }
}

@compute @workgroup_size(GROUP)
fn measureOffsets(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index >= chunk.count || ranks[index] == NONE) { return; }
  for (var axis = 0u; axis < 3u; axis++) { offsets[3u * index + axis] = f32(stepsInVoxel(index, axis)); }
}

@compute @workgroup_size(GROUP)
fn findDistances(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index >= chunk.count || ranks[index] == NONE) { return; }
  atomicMax(&distances[ranks[index]], ~squaredDistance(index, ranks[index]));
}

@compute @workgroup_size(GROUP)
fn findWinners(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index >= chunk.count || ranks[index] == NONE) { return; }
  let rank = ranks[index];
  if (~squaredDistance(index, rank) == atomicLoad(&distances[rank])) { atomicMax(&winners[rank], ~(params.first + index)); }
}

@compute @workgroup_size(GROUP)
fn removeLosers(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index >= chunk.count) { return; }
  if (ranks[index] == NONE || ~atomicLoad(&winners[ranks[index]]) != params.first + index) { removedAdd(index); }
}
