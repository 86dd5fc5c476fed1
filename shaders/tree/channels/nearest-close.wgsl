// The rank of each voxel's nearest source voxel, for a small reach. A voxel looks at the rows nearest to it first.
#include "tree/channels/nearest-window.wgsl"

const LANES = 64u;

// 0, -1, 1, -2, 2 and so on.
fn outwards(turn: i32) -> i32 {
  return (turn >> 1u) ^ -(turn & 1);
}

fn nearestKey(local: vec3i) -> u32 {
  let reach = max(-params.low, params.high);
  var best = NO_KEY;
  for (var turnX = 0; turnX <= 2 * reach.x; turnX++) {
    let dx = outwards(turnX);
    if (dx < params.low.x || dx > params.high.x) { continue; }
    for (var turnY = 0; turnY <= 2 * reach.y; turnY++) {
      let dy = outwards(turnY);
      if (u32(dx * dx + dy * dy) > best >> 15u) { break; }
      if (dy < params.low.y || dy > params.high.y) { continue; }
      let row = rowInReach(local.x + dx, local.y + dy, local.z);
      if (row != 0u) { best = min(best, keyAlong(dx, 2u) + keyAlong(dy, 1u) + keyInRow(row)); }
    }
  }
  return best;
}

@compute @workgroup_size(LANES)
fn findClose(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let leaf = groupIndex(group);
  if (leaf >= params.leafCount) { return; }
  loadWindow(leaf, lane, LANES);
  let firstVoxel = visitedLeaves[leaf].firstVoxel;
  let count = visitedVoxelCount(leaf);
  for (var n = lane; n < count; n += LANES) {
    let local = childAt(visitedNthSlot(leaf, n), 3u);
    nearest[firstVoxel + n] = rankByKey(local, nearestKey(local));
  }
}
