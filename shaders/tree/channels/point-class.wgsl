#include "ops/points/points.wgsl"

var<storage, read> attributes: array<u32>;

fn classOf(index: u32) -> u32 {
  return attributes[index * 3u + 1u] >> 16u;
}
