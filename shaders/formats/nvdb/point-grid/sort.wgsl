// Sorts each large bucket by record number, one workgroup a bucket. This form of the bitonic network only ever moves
// the smaller key down, so it needs no padding, and it moves little in a bucket that arrived nearly in order.
#include "formats/nvdb/point-grid/buckets.wgsl"

override ENTRY_WORDS: u32;
override LANES: u32;

struct Params {
  pageFirst: u32,
  pageCount: u32,
  largeCount: u32,
}

struct Report {
  header: array<u32, 3>,
  largeBuckets: array<u32>,
}

var<uniform> params: Params;
var<storage, read> report: Report;
var<storage, read> starts: array<u32>;
var<storage, read_write> entries: array<u32>;

fn putInOrder(low: u32, high: u32) {
  let a = low * ENTRY_WORDS;
  let b = high * ENTRY_WORDS;
  if (entries[a] < entries[b]) { return; }
  for (var word = 0u; word < ENTRY_WORDS; word++) {
    let moved = entries[a + word];
    entries[a + word] = entries[b + word];
    entries[b + word] = moved;
  }
}

@compute @workgroup_size(LANES)
fn sortBuckets(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let listed = groupIndex(group);
  if (listed >= params.largeCount) { return; }
  let bucket = report.largeBuckets[listed];
  let count = starts[bucket + 1u] - starts[bucket];
  let first = starts[bucket] - params.pageFirst;
  // Pages overlap by more than a bucket, so one that is cut off here is of no use here.
  if (first >= params.pageCount || first + count > params.pageCount) { return; }

  // Each entry becomes a bucket of its own, which leaves nothing to do when it is written out.
  for (var i = lane; i < count; i += LANES) { entries[(first + i) * ENTRY_WORDS] |= STARTS_BUCKET; }
  for (var half = 1u; half < count; half *= 2u) {
    for (var step = half; step > 0u; step /= 2u) {
      storageBarrier();
      for (var pair = lane; pair * 2u < count + step; pair += LANES) {
        let low = pair + (pair & ~(step - 1u));
        let high = low ^ select(step, 2u * step - 1u, step == half);
        if (high < count) { putInOrder(first + low, first + high); }
      }
    }
  }
}
