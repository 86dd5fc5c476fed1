// Which voxels brush strokes cover. A stroke is the union of its stamps, each the brush at a whole voxel of the frame.
#include "ops/edit/mapping.wgsl"
#include "tree/slabs.wgsl"

const ERASE = 1u;
const ADD = 2u;
const PAINT = 4u;
// The squared distance of a sphere's surface.
const ONE = 0x40000000u;

struct Brush {
  width: vec3i,
  action: u32,
  // ONE / width^2 for a sphere, and zero for a cube.
  weight: vec3u,
  color: u32,
}

struct Run {
  boxMin: vec3i,
  brush: u32,
  boxMax: vec3i,
  firstStamp: u32,
  stampCount: u32,
}

struct Binning {
  firstBin: vec3i,
  bits: u32,
  lastBin: vec3i,
  count: u32,
}

var<uniform> binning: Binning;
// A bin's key and a run, sorted by both.
var<storage, read> entries: array<vec2u>;
var<storage, read> runs: array<Run>;
var<storage, read> brushes: array<Brush>;
var<storage, read> mappings: array<Mapping>;
// The lowest voxel of the brush's box.
var<storage, read> stamps: array<vec3i>;

fn entriesBefore(key: u32) -> u32 {
  var range = vec2u(0u, binning.count);
  while (range.x < range.y) {
    let middle = (range.x + range.y) / 2u;
    if (entries[middle].x < key) { range.x = middle + 1u; } else { range.y = middle; }
  }
  return range.x;
}

// The first and the end of the entries whose runs may reach a leaf, oldest first.
fn entriesNear(origin: vec3i) -> vec2u {
  let bin = origin >> vec3u(binning.bits);
  if (any(bin < binning.firstBin) || any(bin > binning.lastBin)) { return vec2u(); }
  let key = slotOf(bin - binning.firstBin, 10u);
  return vec2u(entriesBefore(key), entriesBefore(key + 1u));
}

// One axis's share of the squared distance from a stamp's centre to the nearest voxel of a span.
fn axisDistance(brush: Brush, axis: u32, corner: i32, span: vec2i) -> u32 {
  let width = brush.width[axis];
  let nearest = clamp((width - 1) / 2, span.x - corner, span.y - corner);
  let doubled = u32(abs(2 * nearest + 1 - width));
  return select(ONE + 1u, doubled * doubled * brush.weight[axis], nearest >= 0 && nearest < width);
}

fn stampReaches(brush: Brush, corner: vec3i, low: vec3i, high: vec3i) -> bool {
  let x = axisDistance(brush, 0u, corner.x, vec2i(low.x, high.x));
  let y = axisDistance(brush, 1u, corner.y, vec2i(low.y, high.y));
  return x + y + axisDistance(brush, 2u, corner.z, vec2i(low.z, high.z)) <= ONE;
}

// The voxels among `wanted`, in slab x of a leaf, that a run covers, if its action is one of `actions`.
fn coveredBy(index: u32, actions: u32, origin: vec3i, x: u32, wanted: Slab) -> Slab {
  let start = origin + vec3i(i32(x), 0, 0);
  let end = start + vec3i(0, 7, 7);
  let run = runs[index];
  if (any(run.boxMax < start) || any(run.boxMin > end)) { return Slab(); }
  let brush = brushes[run.brush];
  if ((brush.action & actions) == 0u) { return Slab(); }

  let map = mappings[run.brush];
  let low = frameBox(map, start);
  let high = frameBox(map, end).high;
  var rows: array<vec2i, 8>;
  var columns: array<vec2i, 8>;
  for (var i = 0; i < 8; i++) {
    rows[i] = frameSpan(map, 1u, origin.y + i);
    columns[i] = frameSpan(map, 2u, origin.z + i);
  }
  let candidates = wanted & slabRectangle(run.boxMin.yz - origin.yz, run.boxMax.yz - origin.yz);
  var left = candidates;
  for (var stamp = 0u; stamp < run.stampCount && !isZero64(left); stamp++) {
    let corner = stamps[run.firstStamp + stamp];
    if (!stampReaches(brush, corner, low.low, high)) { continue; }
    let alongX = axisDistance(brush, 0u, corner.x, vec2i(low.low.x, high.x));
    var alongZ: array<u32, 8>;
    for (var z = 0u; z < 8u; z++) { alongZ[z] = axisDistance(brush, 2u, corner.z, columns[z]); }
    for (var y = 0u; y < 8u; y++) {
      let alongXY = alongX + axisDistance(brush, 1u, corner.y, rows[y]);
      var row = 0u;
      for (var z = 0u; z < 8u; z++) { row |= u32(alongXY + alongZ[z] <= ONE) << z; }
      left &= ~slabWithRow(row, y);
    }
  }
  return candidates & ~left;
}
