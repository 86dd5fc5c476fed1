// The way from the root to one voxel.
#include "tree/tree.wgsl" as grid

struct Params {
  voxel: vec3i,
}

struct Path {
  // The upper node, the lower node and the leaf. Each may be NONE.
  nodes: vec3u,
  firstVoxel: vec2u,
  slabs: array<Slab, 8>,
}

var<uniform> params: Params;
var<storage, read_write> path: Path;

@compute @workgroup_size(1)
fn findPath() {
  let cell = cellOf(params.voxel);
  let leaf = gridFindLeaf(cell);
  path.nodes = vec3u(gridFindUpper(cell >> vec3u(9u)), gridFindLower(cell), leaf);
  if (leaf == NONE) { return; }
  path.firstVoxel = vec2u(gridLeaves[leaf].firstVoxel, gridLeaves[leaf].firstVoxelHigh);
  path.slabs = gridLeaves[leaf].slabs;
}
