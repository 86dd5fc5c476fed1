// A counting sort of one chunk by coarse cell. The order within a cell depends on thread timing.
#include "ops/points/bin-cell.wgsl"

const ATTRIBUTE_WORDS = 3u;

override HAS_ATTRIBUTES = false;

var<storage, read_write> bins: array<atomic<u32>>;
var<storage, read_write> jumps: atomic<u32>;
var<storage, read> attributes: array<u32>;
var<storage, read_write> binnedPositions: array<u32>;
var<storage, read_write> binnedAttributes: array<u32>;

// Counts, among every 4,096th point, those that lie far from the point before.
@compute @workgroup_size(GROUP)
fn countJumps(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id) * 4096u + 1u;
  if (index >= chunk.count) { return; }
  if (any(abs(binCell(loadPoint(index)) - binCell(loadPoint(index - 1u))) > vec3i(8))) { atomicAdd(&jumps, 1u); }
}

@compute @workgroup_size(GROUP)
fn countPoints(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index < chunk.count) { atomicAdd(&bins[slotOf(binCell(loadPoint(index)), BIN_BITS)], 1u); }
}

@compute @workgroup_size(GROUP)
fn movePoints(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index >= chunk.count) { return; }
  let place = atomicAdd(&bins[slotOf(binCell(loadPoint(index)), BIN_BITS)], 1u);
  let words = select(3u, 6u, FORMAT == FLOAT64_POINTS);
  for (var i = 0u; i < words; i++) {
    let word = index * words + i;
    binnedPositions[place * words + i] = positions[word / 4u][word % 4u];
  }
  if (!HAS_ATTRIBUTES) { return; }
  for (var i = 0u; i < ATTRIBUTE_WORDS; i++) {
    binnedAttributes[place * ATTRIBUTE_WORDS + i] = attributes[index * ATTRIBUTE_WORDS + i];
  }
}
