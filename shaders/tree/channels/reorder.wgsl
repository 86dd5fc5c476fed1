// Moves values from the order of a list of leaves into the order of the tree that was built from it.
#include "gpu/dispatch.wgsl"
#include "tree/tree.wgsl" as built

const THREADS_PER_LEAF = 16u;

struct Params {
  leafCount: u32,
  components: u32,
}

var<uniform> params: Params;
// Each leaf's `firstVoxel` is its place in `values`.
var<storage, read> list: array<Leaf>;
var<storage, read> values: array<u32>;
var<storage, read_write> result: array<u32>;

@compute @workgroup_size(GROUP)
fn reorderValues(@builtin(global_invocation_id) id: vec3u) {
  let listed = threadIndex(id) / THREADS_PER_LEAF;
  if (listed >= params.leafCount) { return; }
  let leaf = builtFindLeaf(cellOf(list[listed].origin));
  if (leaf == NONE) { return; }
  let first = vec2u(list[listed].firstVoxel, builtLeaves[leaf].firstVoxel) * params.components;
  let words = builtVoxelCount(leaf) * params.components;
  for (var word = id.x % THREADS_PER_LEAF; word < words; word += THREADS_PER_LEAF) {
    result[first.y + word] = values[first.x + word];
  }
}
