#include "ops/points/points.wgsl"
#include "tree/channels/histogram.wgsl"

var<storage, read> attributes: array<u32>;

fn binOf(index: u32) -> u32 {
  return select(attributes[index * 3u + 1u] >> 16u, NONE, isSkipped(loadPoint(index)));
}
