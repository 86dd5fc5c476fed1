// Counts the points of each bucket, and notes for each point its bucket and its turn among that bucket's points.
#include "formats/nvdb/point-grid/buckets.wgsl"
#include "formats/nvdb/point-grid/numbered.wgsl"
#include "ops/points/rank.wgsl"

// The host assumes that a bucket may hold this many.
const UNREPORTED_BUCKET = 16u;

struct Report {
  fullestLeaf: atomic<u32>,
  // A power of two that no bucket exceeds.
  bucketBound: atomic<u32>,
  largeCount: atomic<u32>,
  largeBuckets: array<u32>,
}

var<uniform> buckets: Buckets;
var<storage, read_write> counts: array<atomic<u32>>;
var<storage, read_write> places: array<vec2u>;
var<storage, read_write> report: Report;
var<storage, read> starts: array<u32>;

@compute @workgroup_size(GROUP)
fn countPoints(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index >= chunk.count) { return; }
  let numbered = loadNumbered(index);
  let rank = rankOfPoint(numbered.point);
  if (rank == NONE) {
    places[index] = vec2u(NONE);
    return;
  }
  let bucket = rank * buckets.slices + (numbered.record - buckets.firstRecord) / buckets.sliceRecords;
  let turn = atomicAdd(&counts[bucket], 1u);
  places[index] = vec2u(bucket, turn);
  if (turn < UNREPORTED_BUCKET || countOneBits(turn) != 1u) { return; }
  if (2u * turn > atomicLoad(&report.bucketBound)) { atomicMax(&report.bucketBound, 2u * turn); }
  if (turn == SMALL_BUCKET) { report.largeBuckets[atomicAdd(&report.largeCount, 1u)] = bucket; }
}

// Reports the fullest leaf, if any has more points than its 16-bit table can number.
@compute @workgroup_size(GROUP)
fn checkLeaves(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id);
  if (leaf >= buckets.leafCount) { return; }
  let first = gridLeaves[leaf].firstVoxel;
  let points = starts[(first + gridVoxelCount(leaf)) * buckets.slices] - starts[first * buckets.slices];
  if (points > 0xffffu) { atomicMax(&report.fullestLeaf, points); }
}
