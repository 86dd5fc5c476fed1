// Summarises leaves in two passes, then merges summaries level by level. No sum of raw squares is formed, so a small
// spread around a large mean survives float32, and differences are scaled by their range, so none overflows.
#include "gpu/dispatch.wgsl"
#include "tree/tree.wgsl" as grid
#include "formats/nvdb/summary.wgsl"
#include "formats/volume/slots.wgsl"

const MERGE_LANES = 64u;
// The threads of a leaf take its voxels in turn, so that they read neighbouring values together.
const LEAF_LANES = 4u;
const LOWERS = 0u;
const UPPERS = 1u;
// Enough for the background and the statistics of the widest type.
const ROOT_STATS_QUADS = 7u;

struct Params {
  level: u32,
  nodes: u32,
  // The first row and the number of the root's active tiles.
  rootTiles: vec2u,
}

var<uniform> params: Params;
var<storage, read_write> summaries: array<Summary>;
var<storage, read_write> rootStats: array<vec4u>;
var<workgroup> merged: array<Summary, MERGE_LANES>;

fn wideAt(row: u32, component: u32) -> vec2u {
  return vec2u(valueAt(row, 2u * component), valueAt(row, 2u * component + 1u));
}

fn numberAt(row: u32, component: u32) -> f32 {
  switch (SCALAR) {
    case F32: { return bitcast<f32>(valueAt(row, component)); }
    case I32, I16: { return f32(i32(valueAt(row, component))); }
    case I64: {
      let wide = wideAt(row, component);
      return f32(i32(wide.y) + i32(wide.x >> 31u)) * 0x1p32f + f32(i32(wide.x));
    }
    case F64: {
      // Held to 2^126, so that differences stay finite.
      let wide = wideAt(row, component);
      return bitcast<f32>(float64ToFloat32Bits(vec2u(wide.x, min(wide.y & ~SIGN_BIT, 0x47d00000u) | (wide.y & SIGN_BIT))));
    }
    default: { return f32(valueAt(row, component)); }
  }
}

fn measureAt(row: u32) -> f32 {
  if (SCALAR == RGBA8) {
    let color = (vec3u(storedAt(row, 0u)) >> vec3u(0u, 8u, 16u)) & vec3u(255u);
    return f32(dot(color, color)) * (1.0 / 65025.0);
  }
  if (COMPONENTS == 1u) { return numberAt(row, 0u); }
  var value = vec4f();
  for (var component = 0u; component < COMPONENTS; component++) { value[component] = numberAt(row, component); }
  return dot(value, value);
}

// Orders, as an unsigned number, the values that float32 cannot tell apart. It is zero where there are none.
fn orderAt(row: u32) -> vec2u {
  if (COMPONENTS > 1u) { return vec2u(); }
  switch (SCALAR) {
    case U32: { return vec2u(valueAt(row, 0u), 0u); }
    case I32: { return vec2u(valueAt(row, 0u) ^ SIGN_BIT, 0u); }
    case I64, F64: {
      let wide = wideAt(row, 0u);
      return select(wide ^ vec2u(0u, SIGN_BIT), ~wide, SCALAR == F64 && wide.y >= SIGN_BIT);
    }
    default: { return vec2u(); }
  }
}

fn isBelow(measure: f32, row: u32, otherMeasure: f32, otherRow: u32) -> bool {
  return measure < otherMeasure || (measure == otherMeasure && less64(orderAt(row), orderAt(otherRow)));
}

fn summaryOf(row: u32, count: f32) -> Summary {
  let measure = measureAt(row);
  return Summary(measure, measure, measure, 0.0, row, row, count, 0u, 0.0, 0.0, 0u);
}

// A unit for differences within a range, such that it and its reciprocal are normal numbers.
fn unitOf(low: f32, high: f32) -> f32 {
  return clamp(0.5 * high - 0.5 * low, 1e-37, 1e37);
}

// Of the voxels `part`, `part + LEAF_LANES` and so on of a leaf.
fn summaryOfPart(leaf: u32, part: u32) -> Summary {
  let voxels = gridVoxelCount(leaf);
  if (part >= voxels) { return Summary(); }
  let first = gridLeaves[leaf].firstVoxel + part;
  let end = first + voxels - part;
  let count = f32((voxels - part + LEAF_LANES - 1u) / LEAF_LANES);
  let share = 1.0 / count;
  var summary = summaryOf(first, count);
  var estimate = summary.mean * share;
  for (var rank = first + LEAF_LANES; rank < end; rank += LEAF_LANES) {
    let measure = measureAt(rank);
    estimate += measure * share;
    if (isBelow(measure, rank, summary.low, summary.lowRow)) {
      summary.low = measure;
      summary.lowRow = rank;
    }
    if (isBelow(summary.high, summary.highRow, measure, rank)) {
      summary.high = measure;
      summary.highRow = rank;
    }
  }
  summary.mean = clamp(estimate, summary.low, summary.high);
  if (summary.low < summary.high) {
    let unit = unitOf(summary.low, summary.high);
    let scale = 1.0 / unit;
    var sums = vec2f();
    for (var rank = first; rank < end; rank += LEAF_LANES) {
      let difference = (measureAt(rank) - summary.mean) * scale;
      sums += vec2f(difference, difference * difference);
    }
    // The mean difference is the estimate's rounding error.
    let moments = sums * share;
    summary.mean += moments.x * unit;
    summary.deviation = sqrt(max(moments.y - moments.x * moments.x, 0.0)) * unit;
  }
  return summary;
}

fn merge(a: Summary, b: Summary) -> Summary {
  if (a.count == 0.0) { return b; }
  if (b.count == 0.0) { return a; }
  var both = a;
  if (isBelow(b.low, b.lowRow, a.low, a.lowRow) || (!isBelow(a.low, a.lowRow, b.low, b.lowRow) && b.lowRow < a.lowRow)) {
    both.low = b.low;
    both.lowRow = b.lowRow;
  }
  if (isBelow(a.high, a.highRow, b.high, b.highRow) || (!isBelow(b.high, b.highRow, a.high, a.highRow) && b.highRow < a.highRow)) {
    both.high = b.high;
    both.highRow = b.highRow;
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

// The first lane of each `lanes` gets their merged summaries. All threads of a workgroup must call this together.
fn mergedAcross(own: Summary, lane: u32, lanes: u32) -> Summary {
  var summary = own;
  let place = lane % lanes;
  for (var reach = lanes / 2u; reach > 0u; reach /= 2u) {
    if (place >= reach && place < 2u * reach) { merged[lane] = summary; }
    workgroupBarrier();
    if (place < reach) { summary = merge(summary, merged[lane + reach]); }
  }
  return summary;
}

@compute @workgroup_size(MERGE_LANES)
fn summariseLeaves(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let leaf = groupIndex(group) * (MERGE_LANES / LEAF_LANES) + lane / LEAF_LANES;
  let isLeaf = leaf < starts.end - starts.firstLeaf;
  var summary = Summary();
  if (isLeaf) { summary = summaryOfPart(leaf, lane % LEAF_LANES); }
  summary = mergedAcross(summary, lane, LEAF_LANES);
  if (isLeaf && lane % LEAF_LANES == 0u) { summaries[starts.firstLeaf + leaf] = summary; }
}

// The first and the number of the summaries of a node's children.
fn childrenOf(node: u32) -> vec2u {
  switch (params.level) {
    case LOWERS: { return vec2u(starts.firstLeaf + gridLowers[node].firstLeaf, gridLowers[node].leafCount); }
    case UPPERS: { return vec2u(starts.firstLower + gridRoot.uppers[node].firstLower, gridRoot.uppers[node].lowerCount); }
    default: { return vec2u(0u, starts.firstLower); }
  }
}

// A lane's share of a node's active tiles.
fn summaryOfTiles(node: u32, lane: u32) -> Summary {
  var summary = Summary();
  if (params.level > UPPERS) {
    for (var tile = lane; tile < params.rootTiles.y; tile += MERGE_LANES) {
      summary = merge(summary, summaryOf(params.rootTiles.x + tile, 0x1p36f));
    }
    return summary;
  }
  let level = LOWER + params.level;
  for (var index = lane; index < maskWords(level); index += MERGE_LANES) {
    let word = wordOf(level, node, 32u * index);
    for (var bits = planeWord(planes.tiles, word); bits != 0u; bits &= bits - 1u) {
      summary = merge(summary, summaryOf(listedRow(word, firstTrailingBit(bits)), f32(1u << (3u * slotShift(level)))));
    }
  }
  return summary;
}

@compute @workgroup_size(MERGE_LANES)
fn summariseNodes(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let node = groupIndex(group);
  if (node >= params.nodes) { return; }
  let children = childrenOf(node);
  var summary = summaryOfTiles(node, lane);
  for (var child = lane; child < children.y; child += MERGE_LANES) {
    summary = merge(summary, summaries[children.x + child]);
  }
  summary = mergedAcross(summary, lane, MERGE_LANES);
  if (lane > 0u) { return; }
  switch (params.level) {
    case LOWERS: { summaries[starts.firstLower + node] = summary; }
    case UPPERS: { summaries[node] = summary; }
    default: {
      for (var quad = 0u; quad < ROOT_STATS_QUADS; quad++) { rootStats[quad] = statsQuad(summary, true, quad); }
    }
  }
}
