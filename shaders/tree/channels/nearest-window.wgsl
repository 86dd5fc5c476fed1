// For finding each voxel's nearest source voxel, where none is more than a leaf away. A workgroup takes a leaf, and
// copies the source's rows around it into workgroup memory.
// A "key" is a squared distance and then the way there as three digits, so that ties go to the lowest x, y and z.
#include "tree/channels/borrowed.wgsl"
#include "gpu/dispatch.wgsl"
#include "tree/neighbours.wgsl"
#include "tree/slabs.wgsl"
#include "tree/tree.wgsl" as source
#include "tree/tree.wgsl" as visited

// Three leaves.
const WINDOW = 24;
// Above every key, with room to add it three times.
const NO_KEY = 0x10000000u;

struct Params {
  // How far back and forward a voxel may look.
  low: vec3i,
  leafCount: u32,
  high: vec3i,
}

var<uniform> params: Params;
var<storage, read_write> nearest: array<u32>;

var<workgroup> nearLeaves: array<u32, 27>;
// Along z, from the corner of the window.
var<workgroup> rows: array<u32, WINDOW * WINDOW>;

fn copyRows(x: i32, nodeY: i32) {
  let first = neighbourNumber(vec3i(x >> 3u, nodeY, -1));
  let below = sourceSlab(nearLeaves[first], u32(x & 7));
  let level = sourceSlab(nearLeaves[first + 1u], u32(x & 7));
  let above = sourceSlab(nearLeaves[first + 2u], u32(x & 7));
  let start = u32((x + 8) * WINDOW + nodeY * 8 + 8);
  for (var y = 0u; y < 8u; y++) {
    rows[start + y] = slabRow(below, y) | (slabRow(level, y) << 8u) | (slabRow(above, y) << 16u);
  }
}

// All threads of a workgroup must call this together.
fn loadWindow(leaf: u32, lane: u32, lanes: u32) {
  if (lane < 27u) {
    let offset = neighbourOffset(lane);
    nearLeaves[lane] = NONE;
    if (all(offset >= cellOf(params.low)) && all(offset <= cellOf(params.high + 7))) {
      nearLeaves[lane] = sourceFindLeaf(cellOf(visitedLeaves[leaf].origin) + offset);
    }
  }
  workgroupBarrier();
  for (var i = i32(lane); i < 3 * (8 + params.high.x - params.low.x); i += i32(lanes)) {
    copyRows(params.low.x + i / 3, i % 3 - 1);
  }
  workgroupBarrier();
}

// The voxels of a row of the window that one at this z may take, with bit 8 level with it.
fn rowInReach(x: i32, y: i32, z: i32) -> u32 {
  let allowed = (0x1ffffu << u32(8 + params.low.z)) & (0x1ffffu >> u32(8 - params.high.z));
  return (rows[(x + 8) * WINDOW + y + 8] >> u32(z)) & allowed;
}

// A key is the sum of one of these for each axis. `digit` counts from z.
fn keyAlong(way: i32, digit: u32) -> u32 {
  return (u32(way * way) << 15u) | (u32(way + 8) << (5u * digit));
}

// Of a row that is not empty.
fn keyInRow(row: u32) -> u32 {
  let down = i32(countLeadingZeros(row << 23u));
  let up = i32(countTrailingZeros(row >> 8u));
  return keyAlong(select(up, -down, down <= up), 0u);
}

fn rankByKey(local: vec3i, key: u32) -> u32 {
  if (key >= NO_KEY) { return NONE; }
  let found = local + childAt(key, 5u) - 8;
  let rank = sourceRankInLeaf(nearLeaves[neighbourNumber(cellOf(found))], slotOf(found, 3u));
  return rank | select(0u, BORROWED, key >> 15u != 0u);
}
