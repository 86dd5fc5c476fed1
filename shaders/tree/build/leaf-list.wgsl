// Feeds the builder from a list of leaves, of which only origins and slabs are read. They may be empty or repeat.
#include "tree/build/mark.wgsl"

struct Params {
  // In leaves.
  offset: vec3i,
  count: u32,
}

var<uniform> params: Params;
var<storage, read> list: array<Leaf>;

@compute @workgroup_size(GROUP)
fn markLeaves(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id);
  if (leaf >= params.count) { return; }
  for (var x = 0u; x < 8u; x++) {
    if (!isZero64(list[leaf].slabs[x])) {
      markLeaf(cellOf(list[leaf].origin) + params.offset);
      return;
    }
  }
}

@compute @workgroup_size(GROUP)
fn markSlabs(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id) / 8u;
  let x = id.x % 8u;
  if (leaf >= params.count) { return; }
  markSlab(markedFindLeaf(cellOf(list[leaf].origin) + params.offset), x, list[leaf].slabs[x]);
}
