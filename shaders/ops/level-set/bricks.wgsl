// Bricks: the leaves that an operation works on, with a word for each of their voxels. See `Bricks`.
#include "gpu/dispatch.wgsl"
#include "ops/level-set/distance.wgsl"
#include "tree/neighbours.wgsl"
#include "tree/tree.wgsl" as brick

struct Bricks {
  count: u32,
}

var<uniform> bricks: Bricks;
// The 27 bricks around and at each, or NONE.
var<storage, read> around: array<u32>;
var<storage, read_write> words: array<i32>;
// For a kernel that reads other voxels' words.
var<storage, read_write> result: array<i32>;

fn isPastBricks(index: u32) -> bool {
  return index >= bricks.count * 512u;
}

fn voxelAt(index: u32) -> vec3i {
  return brickLeaves[index >> 9u].origin + childAt(index, 3u);
}

// The distance at most 8 voxels away. No surface lies beyond the bricks, so a voxel stands in for a missing one.
fn distanceNear(index: u32, offset: vec3i) -> i32 {
  let local = childAt(index, 3u) + offset;
  var brick = index >> 9u;
  if (any(cellOf(local) != vec3i())) { brick = around[brick * 27u + neighbourNumber(cellOf(local))]; }
  return distanceOf(words[select(brick * 512u + slotOf(local, 3u), index, brick == NONE)]);
}

// The distances one voxel away along each axis, on one side.
fn distancesBeside(index: u32, side: i32) -> vec3i {
  return vec3i(distanceNear(index, vec3i(side, 0, 0)), distanceNear(index, vec3i(0, side, 0)), distanceNear(index, vec3i(0, 0, side)));
}
