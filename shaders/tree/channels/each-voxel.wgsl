// Visits every active voxel. The including file defines `fn visitVoxel(voxel: vec3i, rank: u32)`; `eachVoxel` runs it.
#include "gpu/dispatch.wgsl"
#include "tree/tree.wgsl" as visited

// The threads of a leaf take its voxels in turn, so that they touch neighbouring values of a channel together.
const THREADS_PER_LEAF = 8u;

struct Visiting {
  leafCount: u32,
}

var<uniform> visiting: Visiting;

@compute @workgroup_size(GROUP)
fn visitVoxels(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id) / THREADS_PER_LEAF;
  if (leaf >= visiting.leafCount) { return; }
  let origin = visitedLeaves[leaf].origin;
  let firstVoxel = visitedLeaves[leaf].firstVoxel;
  let count = visitedVoxelCount(leaf);
  for (var n = id.x % THREADS_PER_LEAF; n < count; n += THREADS_PER_LEAF) {
    visitVoxel(origin + childAt(visitedNthSlot(leaf, n), 3u), firstVoxel + n);
  }
}
