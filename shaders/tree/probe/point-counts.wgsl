// Bins counts by how many bits they have.
#include "tree/channels/histogram.wgsl"

var<storage, read> counts: array<u32>;

fn binOf(rank: u32) -> u32 {
  return 32u - countLeadingZeros(counts[rank]);
}
