// The rank of each voxel's nearest source voxel, for a reach of up to a leaf. Keys add up by axis, so the workgroup finds
// the best in each plane of the window for every y and z of its leaf, and then the best plane for every x.
#include "tree/channels/nearest-window.wgsl"

// A thread for each plane and z.
const LANES = 192u;
// More than its 64 keys, so that the threads of different planes write to different banks of memory.
const PLANE_WORDS = 72;

// For x and then y, and each place in the window: what it adds to the keys of the leaf's first and last four places.
var<workgroup> steps: array<vec4u, 4 * WINDOW>;
var<workgroup> inPlanes: array<u32, WINDOW * PLANE_WORDS>;

fn stepsAt(axis: i32, place: i32, part: i32) -> i32 {
  return (axis * WINDOW + place + 8) * 2 + part;
}

fn listSteps(index: i32) {
  let axis = index / (2 * WINDOW);
  var keys = vec4u(NO_KEY);
  for (var i = 0; i < 4; i++) {
    let way = index / 2 % WINDOW - 8 - (index % 2 * 4 + i);
    if (way >= params.low[axis] && way <= params.high[axis]) { keys[i] = keyAlong(way, u32(2 - axis)); }
  }
  steps[index] = keys;
}

fn searchPlane(x: i32, z: i32) {
  var front = vec4u(NO_KEY);
  var back = vec4u(NO_KEY);
  for (var y = params.low.y; y < 8 + params.high.y; y++) {
    let row = rowInReach(x, y, z);
    if (row == 0u) { continue; }
    let key = keyInRow(row);
    front = min(front, steps[stepsAt(1, y, 0)] + key);
    back = min(back, steps[stepsAt(1, y, 1)] + key);
  }
  for (var y = 0; y < 4; y++) {
    inPlanes[(x + 8) * PLANE_WORDS + y * 8 + z] = front[y];
    inPlanes[(x + 8) * PLANE_WORDS + (y + 4) * 8 + z] = back[y];
  }
}

// For the first or the last four voxels of a row along x. `column` is y * 8 + z.
fn searchAcross(leaf: u32, column: i32, part: i32) {
  var best = vec4u(NO_KEY);
  for (var x = 4 * part + params.low.x; x < 4 * part + 4 + params.high.x; x++) {
    best = min(best, steps[stepsAt(0, x, part)] + inPlanes[(x + 8) * PLANE_WORDS + column]);
  }
  for (var i = 0; i < 4; i++) {
    let slot = u32((4 * part + i) * 64 + column);
    let rank = visitedRankInLeaf(leaf, slot);
    if (rank != NONE) { nearest[rank] = rankByKey(childAt(slot, 3u), best[i]); }
  }
}

@compute @workgroup_size(LANES)
fn findWithinLeaf(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let leaf = groupIndex(group);
  if (leaf >= params.leafCount) { return; }
  let thread = i32(lane);
  if (thread < 4 * WINDOW) { listSteps(thread); }
  loadWindow(leaf, lane, LANES);
  let x = thread / 8 - 8;
  if (x >= params.low.x && x < 8 + params.high.x) { searchPlane(x, thread % 8); }
  workgroupBarrier();
  if (thread < 128) { searchAcross(leaf, thread % 64, thread / 64); }
}
