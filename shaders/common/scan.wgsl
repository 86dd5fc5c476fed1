// An in-place exclusive prefix sum: sum each block, scan the sums, then scan each block from its sum.
#include "common/workgroup-scan.wgsl"

const PER_THREAD = 8u;

struct Params {
  count: u32,
  hasStarts: u32,
}

var<uniform> params: Params;
var<storage, read_write> values: array<u32>;
var<storage, read_write> blocks: array<u32>;
var<storage, read_write> total: u32;

fn sumFrom(first: u32) -> u32 {
  var sum = 0u;
  for (var i = first; i < min(first + PER_THREAD, params.count); i++) {
    sum += values[i];
  }
  return sum;
}

@compute @workgroup_size(GROUP)
fn sumBlocks(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let blockIndex = groupIndex(group);
  if (blockIndex * GROUP * PER_THREAD >= params.count) { return; }
  let scanned = workgroupScan(lane, sumFrom((blockIndex * GROUP + lane) * PER_THREAD));
  if (lane == 0u) { blocks[blockIndex] = scanned.total; }
}

@compute @workgroup_size(GROUP)
fn scanBlocks(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let blockIndex = groupIndex(group);
  if (blockIndex * GROUP * PER_THREAD >= params.count) { return; }
  let first = (blockIndex * GROUP + lane) * PER_THREAD;
  let scanned = workgroupScan(lane, sumFrom(first));
  var sum = scanned.before;
  if (params.hasStarts != 0u) {
    sum += blocks[blockIndex];
  } else if (lane == 0u) {
    total = scanned.total;
  }
  for (var i = first; i < min(first + PER_THREAD, params.count); i++) {
    let next = sum + values[i];
    values[i] = sum;
    sum = next;
  }
}
