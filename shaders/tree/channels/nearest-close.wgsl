// The rank of each voxel's nearest source voxel, where none is more than a leaf away. A workgroup takes a leaf, and
// copies the source's rows around it into workgroup memory. A voxel then looks at the rows nearest to it first.
#include "tree/channels/borrowed.wgsl"
#include "gpu/dispatch.wgsl"
#include "tree/neighbours.wgsl"
#include "tree/slabs.wgsl"
#include "tree/tree.wgsl" as source
#include "tree/tree.wgsl" as visited

const LANES = 64u;
// Three leaves.
const WINDOW = 24;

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

// 0, -1, 1, -2, 2 and so on.
fn outwards(turn: i32) -> i32 {
  return (turn >> 1u) ^ -(turn & 1);
}

// The squared distance, then the way to the source voxel as three digits, so that ties go to the lowest x, y and z.
fn nearestKey(local: vec3i) -> u32 {
  let reach = max(-params.low, params.high);
  let allowed = (0x1ffffu << u32(8 + params.low.z)) & (0x1ffffu >> u32(8 - params.high.z));
  var best = NONE;
  for (var turnX = 0; turnX <= 2 * reach.x; turnX++) {
    let dx = outwards(turnX);
    if (dx < params.low.x || dx > params.high.x) { continue; }
    for (var turnY = 0; turnY <= 2 * reach.y; turnY++) {
      let dy = outwards(turnY);
      let across = u32(dx * dx + dy * dy);
      if (across > best >> 15u) { break; }
      if (dy < params.low.y || dy > params.high.y) { continue; }
      // Bit 8 is level with the voxel.
      let row = (rows[(local.x + dx + 8) * WINDOW + local.y + dy + 8] >> u32(local.z)) & allowed;
      if (row == 0u) { continue; }
      let down = countLeadingZeros(row << 23u);
      let up = countTrailingZeros(row >> 8u);
      let along = min(down, up);
      let way = (u32(dx + 8) << 10u) | (u32(dy + 8) << 5u) | select(8u + up, 8u - down, down <= up);
      best = min(best, ((across + along * along) << 15u) | way);
    }
  }
  return best;
}

fn nearestRank(local: vec3i) -> u32 {
  let key = nearestKey(local);
  if (key == NONE) { return NONE; }
  let found = local + childAt(key, 5u) - 8;
  let rank = sourceRankInLeaf(nearLeaves[neighbourNumber(cellOf(found))], slotOf(found, 3u));
  return rank | select(0u, BORROWED, key >> 15u != 0u);
}

@compute @workgroup_size(LANES)
fn findClose(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let leaf = groupIndex(group);
  if (leaf >= params.leafCount) { return; }
  if (lane < 27u) {
    let offset = neighbourOffset(lane);
    nearLeaves[lane] = NONE;
    if (all(offset >= cellOf(params.low)) && all(offset <= cellOf(params.high + 7))) {
      nearLeaves[lane] = sourceFindLeaf(cellOf(visitedLeaves[leaf].origin) + offset);
    }
  }
  workgroupBarrier();
  for (var i = i32(lane); i < 3 * (8 + params.high.x - params.low.x); i += i32(LANES)) {
    copyRows(params.low.x + i / 3, i % 3 - 1);
  }
  workgroupBarrier();
  let firstVoxel = visitedLeaves[leaf].firstVoxel;
  let count = visitedVoxelCount(leaf);
  for (var n = lane; n < count; n += LANES) {
    nearest[firstVoxel + n] = nearestRank(childAt(visitedNthSlot(leaf, n), 3u));
  }
}
