// Feeds the builder from many chunks in one buffer. Each starts on a workgroup's first point, and its count is its end.
#include "ops/points/mark-points.wgsl"

const GROUP_POINTS = 1024u;

struct Params {
  chunkCount: u32,
}

var<uniform> params: Params;
var<storage, read> chunks: array<PointChunk>;
var<workgroup> chunk: PointChunk;

fn chunkHolding(point: u32) -> u32 {
  var low = 0u;
  var high = params.chunkCount - 1u;
  while (low < high) {
    let middle = (low + high) / 2u;
    if (chunks[middle].count > point) { high = middle; } else { low = middle + 1u; }
  }
  return low;
}

@compute @workgroup_size(GROUP)
fn markChunks(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  if (lane == 0u) { chunk = chunks[chunkHolding(groupIndex(group) * GROUP_POINTS)]; }
  workgroupBarrier();
  markFourPoints(groupIndex(group) * GROUP + lane);
}
