// Sums the changes of the winding number up each column of leaves. A voxel is inside where the sum is not zero.
#include "gpu/dispatch.wgsl"
#include "tree/tree.wgsl" as grid

struct Params {
  leafCount: u32,
  // The highest z of any leaf, in leaves.
  top: i32,
}

var<uniform> params: Params;
var<storage, read> changes: array<i32>;
// For each leaf, the next one up its column, however far, or NONE.
var<storage, read_write> above: array<u32>;
var<storage, read_write> hasBelow: array<u32>;
// Sixteen words a leaf.
var<storage, read_write> inside: array<atomic<u32>>;
// Set if any voxel is inside more than once.
var<storage, read_write> overlap: atomic<u32>;

@compute @workgroup_size(GROUP)
fn linkColumns(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id);
  if (leaf >= params.leafCount) { return; }
  var cell = cellOf(gridLeaves[leaf].origin);
  var next = NONE;
  while (next == NONE && cell.z < params.top) {
    cell.z++;
    if (gridFindLower(cell) == NONE) { cell.z |= 15; } else { next = gridFindLeaf(cell); }
  }
  above[leaf] = next;
  if (next != NONE) { hasBelow[next] = 1u; }
}

@compute @workgroup_size(GROUP)
fn sweepColumns(@builtin(global_invocation_id) id: vec3u) {
  let first = threadIndex(id) / 64u;
  let row = id.x % 64u;
  if (first >= params.leafCount || hasBelow[first] != 0u) { return; }
  var winding = 0;
  for (var leaf = first; leaf != NONE; leaf = above[leaf]) {
    var bits = 0u;
    var word = 0;
    for (var z = 0u; z < 8u; z++) {
      if (z % 4u == 0u) { word = changes[leaf * 128u + row * 2u + z / 4u]; }
      let change = (word << 24u) >> 24u;
      word = (word - change) >> 8u;
      winding += change;
      if (((winding + 1) & 255) > 2) { atomicStore(&overlap, 1u); }
      bits |= u32((winding & 255) != 0) << z;
    }
    if (bits != 0u) { atomicOr(&inside[leaf * 16u + row / 4u], bits << (row % 4u * 8u)); }
  }
}
