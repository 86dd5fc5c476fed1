// Turns bricks into the leaves of a band, and writes the values of those and of the leaves that stay as they were.
#include "gpu/dispatch.wgsl"
#include "ops/level-set/distance.wgsl"
#include "tree/tree.wgsl" as band

const THREADS_PER_LEAF = 32u;

struct Params {
  leafCount: u32,
  width: i32,
  // From fixed point to world units.
  scale: f32,
  swaps: u32,
}

var<uniform> params: Params;
var<storage, read_write> leaves: array<Leaf>;
var<storage, read> words: array<i32>;
var<storage, read> keptValues: array<f32>;
var<storage, read_write> values: array<f32>;

@compute @workgroup_size(GROUP)
fn findBand(@builtin(global_invocation_id) id: vec3u) {
  let slab = threadIndex(id);
  if (slab >= params.leafCount * 8u) { return; }
  var bits = Slab();
  for (var bit = 0u; bit < 32u; bit++) {
    let pair = vec2i(words[slab * 64u + bit], words[slab * 64u + 32u + bit]);
    let distances = vec2i(distanceOf(complemented(pair.x, params.swaps)), distanceOf(complemented(pair.y, params.swaps)));
    bits |= vec2u(abs(distances) < vec2i(params.width)) << vec2u(bit);
  }
  leaves[slab / 8u].slabs[slab % 8u] = bits;
}

@compute @workgroup_size(GROUP)
fn writeBricks(@builtin(global_invocation_id) id: vec3u) {
  let brick = threadIndex(id) / THREADS_PER_LEAF;
  if (brick >= params.leafCount) { return; }
  let leaf = bandFindLeaf(cellOf(leaves[brick].origin));
  if (leaf == NONE) { return; }
  for (var slot = id.x % THREADS_PER_LEAF; slot < 512u; slot += THREADS_PER_LEAF) {
    let rank = bandRankInLeaf(leaf, slot);
    if (rank != NONE) { values[rank] = f32(distanceOf(complemented(words[brick * 512u + slot], params.swaps))) * params.scale; }
  }
}

@compute @workgroup_size(GROUP)
fn writeKept(@builtin(global_invocation_id) id: vec3u) {
  let kept = threadIndex(id) / THREADS_PER_LEAF;
  if (kept >= params.leafCount) { return; }
  let first = leaves[kept].firstVoxel;
  if (first == NONE) { return; }
  let leaf = bandFindLeaf(cellOf(leaves[kept].origin));
  let start = bandLeaves[leaf].firstVoxel;
  let count = bandVoxelCount(leaf);
  for (var n = id.x % THREADS_PER_LEAF; n < count; n += THREADS_PER_LEAF) {
    let value = keptValues[first + n];
    values[start + n] = select(value, -value, params.swaps != 0u);
  }
}
