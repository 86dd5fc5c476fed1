// Fills bricks from voxels and tiles. A thread takes a voxel.
#include "ops/level-set/bricks.wgsl"
#include "tree/tree.wgsl" as layer

struct Params {
  // An entry is 2^shift voxels wide.
  shift: u32,
  // The word, where the entries have no values.
  word: i32,
  hasValues: u32,
  // A value's distance is (value - level) * scale. Those below `trusted` are true.
  level: f32,
  scale: f32,
  trusted: i32,
}

var<uniform> params: Params;
var<storage, read> values: array<f32>;

@compute @workgroup_size(GROUP)
fn clear(@builtin(global_invocation_id) id: vec3u) {
  if (!isPastBricks(threadIndex(id))) { words[threadIndex(id)] = params.word; }
}

@compute @workgroup_size(GROUP)
fn fillLayer(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (isPastBricks(index)) { return; }
  let rank = layerFindVoxel(voxelAt(index) >> vec3u(params.shift));
  if (rank == NONE) { return; }
  var word = params.word;
  if (params.hasValues != 0u) {
    let distance = quantised(select(values[rank] - params.level, params.level - values[rank], params.scale < 0.0), abs(params.scale));
    word = wordOf(clamp(distance, -FAR / 4, FAR / 4), abs(distance) < params.trusted);
  }
  words[index] = word;
}
