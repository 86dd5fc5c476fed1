// Changes to the distances in bricks. A thread takes a voxel.
#include "ops/level-set/bricks.wgsl"

struct Growing {
  distance: i32,
  width: i32,
}

struct Spreading {
  // The offsets that a voxel takes the least over, and on how many axes one may differ from zero.
  low: vec3i,
  axes: i32,
  high: vec3i,
}

struct Blurring {
  along: vec3i,
  limit: i32,
}

var<uniform> growing: Growing;
var<uniform> spreading: Spreading;
var<uniform> blurring: Blurring;
// The words as they were before some passes.
var<storage, read> earlier: array<i32>;

@compute @workgroup_size(GROUP)
fn grow(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (!isPastBricks(index)) { words[index] = grownWord(distanceOf(words[index]) - growing.distance, growing.width); }
}

@compute @workgroup_size(GROUP)
fn spread(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (isPastBricks(index)) { return; }
  var least = FAR;
  for (var x = spreading.low.x; x <= spreading.high.x; x++) {
    for (var y = spreading.low.y; y <= spreading.high.y; y++) {
      for (var z = spreading.low.z; z <= spreading.high.z; z++) {
        if (i32(x != 0) + i32(y != 0) + i32(z != 0) <= spreading.axes) { least = min(least, distanceNear(index, vec3i(x, y, z))); }
      }
    }
  }
  result[index] = wordOf(least, false);
}

@compute @workgroup_size(GROUP)
fn blur(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (isPastBricks(index)) { return; }
  let line = vec3i(distanceNear(index, -blurring.along), distanceOf(words[index]), distanceNear(index, blurring.along));
  let limit = vec3i(blurring.limit);
  result[index] = wordOf(dot(clamp(line, -limit, limit), vec3i(1)) / 3, false);
}

// After a mask of -ONE and ONE is blurred, puts every voxel back on its own side, so that thin parts stay.
@compute @workgroup_size(GROUP)
fn keepSides(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (isPastBricks(index)) { return; }
  let side = select(1, -1, earlier[index] < 0);
  words[index] = wordOf(side * max(side * distanceOf(words[index]), ONE * 3 / 10), false);
}
