// An in-place exclusive prefix sum: sum each block, then scan each block from the sum of those before it.
#include "gpu/workgroup-scan.wgsl"

const THREAD_QUADS = 2u;

struct Params {
  count: u32,
  blockCount: u32,
  // Whether `blocks` has been scanned itself. If not, each workgroup adds up the few before its own.
  hasStarts: u32,
}

var<uniform> params: Params;
var<storage, read_write> values: array<vec4u>;
var<storage, read_write> blocks: array<u32>;
var<storage, read_write> total: u32;

var<workgroup> blockStart: atomic<u32>;

fn isCounted(quad: u32) -> vec4<bool> {
  return quad * 4u + vec4u(0u, 1u, 2u, 3u) < vec4u(params.count);
}

fn sumFrom(first: u32) -> u32 {
  var sum = vec4u();
  for (var i = 0u; i < THREAD_QUADS; i++) { sum += select(vec4u(), values[first + i], isCounted(first + i)); }
  return dot(sum, vec4u(1u));
}

@compute @workgroup_size(GROUP)
fn sumBlocks(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let blockIndex = groupIndex(group);
  if (blockIndex >= params.blockCount) { return; }
  let scanned = workgroupScan(lane, sumFrom((blockIndex * GROUP + lane) * THREAD_QUADS));
  if (lane == 0u) { blocks[blockIndex] = scanned.total; }
}

@compute @workgroup_size(GROUP)
fn scanBlocks(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let blockIndex = groupIndex(group);
  if (blockIndex >= params.blockCount) { return; }
  if (params.hasStarts == 0u) {
    for (var i = lane; i < blockIndex; i += GROUP) { atomicAdd(&blockStart, blocks[i]); }
  } else if (lane == 0u) {
    atomicStore(&blockStart, blocks[blockIndex]);
  }
  let first = (blockIndex * GROUP + lane) * THREAD_QUADS;
  let scanned = workgroupScan(lane, sumFrom(first));
  var sum = atomicLoad(&blockStart) + scanned.before;
  if (lane == 0u && blockIndex + 1u == params.blockCount) { total = sum + scanned.total; }
  for (var i = 0u; i < THREAD_QUADS; i++) {
    let counted = isCounted(first + i);
    if (!counted.x) { return; }
    let quad = values[first + i];
    values[first + i] = select(quad, sum + vec4u(0u, quad.x, quad.x + quad.y, quad.x + quad.y + quad.z), counted);
    sum += dot(quad, vec4u(1u));
  }
}
