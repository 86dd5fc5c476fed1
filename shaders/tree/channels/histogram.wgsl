// Counts items by bin. The including file defines `fn binOf(item: u32) -> u32`, which may give NONE.
#include "gpu/dispatch.wgsl"
#include "tree/nodes.wgsl"

// Most items fall into a few low bins, which a workgroup counts by itself first.
const LOCAL_BINS = 512u;
const ITEMS_PER_THREAD = 16u;

struct Histogram {
  items: u32,
}

var<uniform> histogram: Histogram;
var<storage, read_write> bins: array<atomic<u32>>;
var<workgroup> localBins: array<atomic<u32>, LOCAL_BINS>;

@compute @workgroup_size(GROUP)
fn countItems(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let first = groupIndex(group) * GROUP * ITEMS_PER_THREAD;
  for (var item = first + lane; item < min(first + GROUP * ITEMS_PER_THREAD, histogram.items); item += GROUP) {
    let bin = binOf(item);
    if (bin < LOCAL_BINS) {
      atomicAdd(&localBins[bin], 1u);
    } else if (bin != NONE) {
      atomicAdd(&bins[bin], 1u);
    }
  }
  workgroupBarrier();
  for (var bin = lane; bin < LOCAL_BINS; bin += GROUP) {
    let count = atomicLoad(&localBins[bin]);
    if (count != 0u) { atomicAdd(&bins[bin], count); }
  }
}
