// Summarises leaves in two passes, then merges summaries level by level. No sum of raw squares is formed, so a small
// spread around a large mean survives float32, and differences are scaled by their range, so none overflows.
#include "gpu/dispatch.wgsl"
#include "tree/tree.wgsl" as grid
#include "formats/nvdb/summary.wgsl"

const MERGE_LANES = 64u;
const LOWERS = 0u;
const UPPERS = 1u;

struct Params {
  level: u32,
  nodes: u32,
}

var<uniform> params: Params;
var<storage, read_write> summaries: array<Summary>;
var<storage, read_write> rootStats: array<vec4u, 2>;
var<workgroup> merged: array<Summary, MERGE_LANES>;

fn measureAt(rank: u32) -> f32 {
  if (IS_RGBA8) {
    let color = (vec3u(storedAt(rank, 0u)) >> vec3u(0u, 8u, 16u)) & vec3u(255u);
    return f32(dot(color, color)) * (1.0 / 65025.0);
  }
  if (COMPONENTS == 1u) { return bitcast<f32>(valueAt(rank, 0u)); }
  let value = bitcast<vec3f>(vec3u(valueAt(rank, 0u), valueAt(rank, 1u), valueAt(rank, 2u)));
  return dot(value, value);
}

// A unit for differences within a range, such that it and its reciprocal are normal numbers.
fn unitOf(low: f32, high: f32) -> f32 {
  return clamp(0.5 * high - 0.5 * low, 1e-37, 1e37);
}

@compute @workgroup_size(GROUP)
fn summariseLeaves(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id);
  if (leaf >= starts.end - starts.firstLeaf) { return; }
  let first = gridLeaves[leaf].firstVoxel;
  let end = first + gridVoxelCount(leaf);
  let count = f32(end - first);
  let share = 1.0 / count;
  let start = measureAt(first);
  var summary = Summary(start, start, 0.0, 0.0, first, first, count, 0u);
  var estimate = start * share;
  for (var rank = first + 1u; rank < end; rank++) {
    let measure = measureAt(rank);
    estimate += measure * share;
    if (measure < summary.low) {
      summary.low = measure;
      summary.lowRank = rank;
    }
    if (measure > summary.high) {
      summary.high = measure;
      summary.highRank = rank;
    }
  }
  summary.mean = clamp(estimate, summary.low, summary.high);
  if (summary.low < summary.high) {
    let unit = unitOf(summary.low, summary.high);
    let scale = 1.0 / unit;
    var sums = vec2f();
    for (var rank = first; rank < end; rank++) {
      let difference = (measureAt(rank) - summary.mean) * scale;
      sums += vec2f(difference, difference * difference);
    }
    // The mean difference is the estimate's rounding error.
    let moments = sums * share;
    summary.mean += moments.x * unit;
    summary.deviation = sqrt(max(moments.y - moments.x * moments.x, 0.0)) * unit;
  }
  summaries[starts.firstLeaf + leaf] = summary;
}

fn merge(a: Summary, b: Summary) -> Summary {
  if (a.count == 0.0) { return b; }
  if (b.count == 0.0) { return a; }
  var both = a;
  if (b.low < a.low || (b.low == a.low && b.lowRank < a.lowRank)) {
    both.low = b.low;
    both.lowRank = b.lowRank;
  }
  if (b.high > a.high || (b.high == a.high && b.highRank < a.highRank)) {
    both.high = b.high;
    both.highRank = b.highRank;
  }
  both.count = a.count + b.count;
  let shares = vec2f(a.count, b.count) / both.count;
  let difference = b.mean - a.mean;
  // Starting from the larger part keeps a lone outlier from costing the mean its precision.
  both.mean = select(a.mean + difference * shares.y, b.mean - difference * shares.x, b.count > a.count);
  let unit = unitOf(both.low, both.high);
  let spreads = vec3f(a.deviation, b.deviation, difference) / unit;
  both.deviation = sqrt(dot(spreads * spreads, vec3f(shares, shares.x * shares.y))) * unit;
  return both;
}

// The first and the number of the summaries of a node's children.
fn childrenOf(node: u32) -> vec2u {
  switch (params.level) {
    case LOWERS: { return vec2u(starts.firstLeaf + gridLowers[node].firstLeaf, gridLowers[node].leafCount); }
    case UPPERS: { return vec2u(starts.firstLower + gridRoot.uppers[node].firstLower, gridRoot.uppers[node].lowerCount); }
    default: { return vec2u(0u, starts.firstLower); }
  }
}

@compute @workgroup_size(MERGE_LANES)
fn summariseNodes(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let node = groupIndex(group);
  if (node >= params.nodes) { return; }
  let children = childrenOf(node);
  var summary = Summary();
  for (var child = lane; child < children.y; child += MERGE_LANES) {
    summary = merge(summary, summaries[children.x + child]);
  }
  for (var reach = MERGE_LANES / 2u; reach > 0u; reach /= 2u) {
    if (lane >= reach && lane < 2u * reach) { merged[lane] = summary; }
    workgroupBarrier();
    if (lane < reach) { summary = merge(summary, merged[lane + reach]); }
  }
  if (lane > 0u) { return; }
  switch (params.level) {
    case LOWERS: { summaries[starts.firstLower + node] = summary; }
    case UPPERS: { summaries[node] = summary; }
    default: {
      for (var quad = 0u; quad < 2u; quad++) { rootStats[quad] = statsQuad(summary, quad); }
    }
  }
}
