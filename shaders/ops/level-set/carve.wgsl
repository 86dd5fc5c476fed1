// Works on a level set near some shapes. Removing is adding to the level set with its sides swapped.
#include "ops/level-set/bricks.wgsl"
#include "ops/level-set/keep.wgsl"
#include "ops/level-set/shapes.wgsl"
#include "tree/build/mark.wgsl"
#include "tree/closed-band.wgsl" as source

// From a voxel at the middle of a lower node, and of a leaf, to the furthest.
const LOWER_RADIUS = 111;
const LEAF_RADIUS = 7;

struct Region {
  // In lower nodes.
  first: vec3i,
  // How many voxels inside the shapes and outside them the bricks reach.
  inward: i32,
  size: vec3u,
  outward: i32,
  // Leaves out what lies wholly inside the level set (1), or wholly outside (0), since it stays so.
  skippedSide: u32,
}

struct Adding {
  width: i32,
  blend: i32,
  // There is one shape, so the distances inside it are true as well.
  isExact: u32,
}

struct Fading {
  width: i32,
  // How far inside the shapes the change reaches its full strength.
  feather: i32,
}

var<uniform> region: Region;
var<uniform> adding: Adding;
var<uniform> fading: Fading;
var<storage, read> earlier: array<i32>;

fn isInRegion(middle: vec3i, radius: i32) -> bool {
  let voxels = distanceToShapes(middle, max(region.inward, region.outward) * i32(shapeList.swaps) + region.outward + radius) >> DISTANCE_BITS;
  return voxels >= -region.inward - radius && voxels < region.outward + radius;
}

// A workgroup takes a lower node, and a thread a row of its leaves.
@compute @workgroup_size(GROUP)
fn markRegion(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let node = groupIndex(group);
  let size = region.size;
  if (node >= size.x * size.y * size.z) { return; }
  let corner = (region.first + vec3i(vec3u(node / size.z / size.y, node / size.z % size.y, node % size.z))) * 16;
  if (!isInRegion(corner * 8 + 64, LOWER_RADIUS)) { return; }
  for (var slot = lane * 16u; slot < lane * 16u + 16u; slot++) {
    let cell = corner + childAt(slot, 4u);
    if (!isInRegion(cell * 8 + 4, LEAF_RADIUS)) { continue; }
    if (sourceFindLeaf(cell) != NONE || u32(sourceGapIsInside(NONE, cell * 8)) != region.skippedSide) { markLeaf(cell); }
  }
}

fn isKept(origin: vec3i) -> bool {
  return distanceToShapes(origin, 0) >= 0;
}

fn addedWord(word: i32, shape: i32) -> i32 {
  let distance = distanceOf(word);
  let blend = adding.blend;
  let least = min(distance, shape);
  if (blend == 0 || max(distance, shape) >= blend + adding.width || least <= -adding.width) {
    return unitedWord(word, wordOf(shape, shape >= 0 || adding.isExact != 0u), adding.width);
  }
  let overlap = max(blend - abs(distance - shape), 0);
  return wordOf(least - mixed(0, overlap, shareOf(overlap, blend)) / 4, false);
}

@compute @workgroup_size(GROUP)
fn addShapes(@builtin(global_invocation_id) id: vec3u) {
  let first = threadIndex(id) * 8u;
  if (isPastBricks(first)) { return; }
  var row = rowToShapes(voxelAt(first));
  for (var z = 0u; z < 8u; z++) { words[first + z] = addedWord(words[first + z], row[z]); }
}

// Keeps a change inside the shapes, and goes back to the earlier words outside them.
@compute @workgroup_size(GROUP)
fn fade(@builtin(global_invocation_id) id: vec3u) {
  let first = threadIndex(id) * 8u;
  if (isPastBricks(first)) { return; }
  var row = rowToShapes(voxelAt(first));
  for (var z = 0u; z < 8u; z++) {
    let before = earlier[first + z];
    let share = shareOf(clamp(-row[z], 0, fading.feather), fading.feather);
    let distance = mixed(clamp(distanceOf(before), -fading.width, fading.width), distanceOf(words[first + z]), share);
    words[first + z] = select(wordOf(distance, false), before, row[z] >= fading.width);
  }
}
