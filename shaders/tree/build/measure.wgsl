// Counts and bounds the voxels of each leaf and lower node. One workgroup a lower node.
#include "gpu/workgroup-scan.wgsl"
#include "tree/nodes.wgsl"
#include "tree/build/box-reduce.wgsl"
#include "tree/build/tally-add.wgsl"

// The report is the six words of the grid's box, as `reducedBox` holds one, and then whether any leaf is empty.
const EMPTY_LEAF_REPORT = 6u;

struct Params {
  lowerCount: u32,
}

var<uniform> params: Params;
var<storage, read_write> lowers: array<Lower>;
// Leaves in 16-byte parts: four of slabs, the origin and first voxel, then ranks and extent.
var<storage, read_write> leafParts: array<vec4u>;

var<workgroup> leafRange: vec2u;

struct Measure {
  voxels: u32,
  slabRanks: vec2u,
  low: vec3u,
  high: vec3u,
}

fn measureLeaf(firstPart: u32) -> Measure {
  var result = Measure();
  var projection = Slab();
  var occupied = 0u;
  for (var part = 0u; part < 4u; part++) {
    let pair = leafParts[firstPart + part];
    for (var side = 0u; side < 2u; side++) {
      let x = part * 2u + side;
      let slab = select(pair.xy, pair.zw, side == 1u);
      if (x > 0u) { result.slabRanks |= shiftLeft64(vec2u(result.voxels, 0u), 9u * x - 9u); }
      result.voxels += popcount64(slab);
      projection |= slab;
      occupied |= u32(!isZero64(slab)) << x;
    }
  }
  let rows = projection.x | projection.y;
  let columns = (rows | (rows >> 8u) | (rows >> 16u) | (rows >> 24u)) & 0xffu;
  let firstBit = select(firstTrailingBit(projection.x), 32u + firstTrailingBit(projection.y), projection.x == 0u);
  result.low = vec3u(firstTrailingBit(occupied), firstBit / 8u, firstTrailingBit(columns));
  result.high = vec3u(firstLeadingBit(occupied), (63u - leadingZeros64(projection)) / 8u, firstLeadingBit(columns));
  return result;
}

@compute @workgroup_size(GROUP)
fn measureLowers(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let lower = groupIndex(group);
  if (lower >= params.lowerCount) { return; }
  if (lane == 0u) { leafRange = vec2u(lowers[lower].firstLeaf, lowers[lower].leafCount); }
  let range = workgroupUniformLoad(&leafRange);
  var voxels = 0u;
  var low = vec3i(INT_MAX);
  var high = vec3i(INT_MIN);
  for (var done = 0u; done < range.y; done += GROUP) {
    let hasLeaf = done + lane < range.y;
    let part = (range.x + done + lane) * (LEAF_WORDS / 4u);
    var measure = Measure();
    var origin = vec3u();
    if (hasLeaf) {
      origin = leafParts[part + 4u].xyz;
      measure = measureLeaf(part);
    }
    let scanned = workgroupScan(lane, measure.voxels);
    if (hasLeaf) {
      // The rank is within the lower node until rank.wgsl adds the nodes before it.
      leafParts[part + 4u] = vec4u(origin, voxels + scanned.before);
      leafParts[part + 5u] = vec4u(measure.slabRanks, packExtent(measure.low, measure.high), 0u);
      low = min(low, vec3i(origin + measure.low));
      high = max(high, vec3i(origin + measure.high));
      if (measure.voxels == 0u) { atomicStore(&tally[reportWord(EMPTY_LEAF_REPORT, params.lowerCount)], 1u); }
    }
    voxels += scanned.total;
  }
  if (lane < range.y) { reduceBox(low, high); }
  workgroupBarrier();
  if (lane < 6u) {
    let bound = atomicLoad(&reducedBox[lane]);
    let word = reportWord(lane, params.lowerCount);
    if (bound > atomicLoad(&tally[word])) { atomicMax(&tally[word], bound); }
  }
  if (lane == 0u) {
    lowers[lower].boxMin = reducedMin();
    lowers[lower].boxMax = reducedMax();
    // Split so that neither part can overflow 32 bits over 2^20 lower nodes.
    tallyAdd(lower, params.lowerCount, vec2u(voxels & 2047u, voxels >> 11u));
  }
}
