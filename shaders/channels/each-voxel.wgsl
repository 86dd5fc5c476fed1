// Visits every active voxel. The including file defines `fn visitVoxel(voxel: vec3i, rank: u32)`; `eachVoxel` runs it.
#include "common/dispatch.wgsl"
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
  var word = 0u;
  var bits = visitedLeaves[leaf].slabs[0].x;
  var before = 0u;
  for (var n = id.x % THREADS_PER_LEAF; n < count; n += THREADS_PER_LEAF) {
    while (n >= before + countOneBits(bits)) {
      before += countOneBits(bits);
      word++;
      bits = visitedLeaves[leaf].slabs[word >> 1u][word & 1u];
    }
    visitVoxel(origin + childAt(word * 32u + nthBit(bits, n - before), 3u), firstVoxel + n);
  }
}
