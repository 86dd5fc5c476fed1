// A block is a cell of 8^3 voxels at or beside the surface. It says which of its voxels are inside, whatever the grid
// keeps them in.
#include "tree/nodes.wgsl"
#include "tree/neighbours.wgsl"

struct Block {
  inside: array<Slab, 8>,
  origin: vec3i,
  // The grid's leaf here, or NONE.
  leaf: u32,
  // The blocks around it. Where there is none, the voxels are as this block's are, so it stands in.
  around: array<u32, 27>,
  // Whether an active tile covers it, and that tile's value and colour.
  isTile: u32,
  value: u32,
  color: u32,
}

struct Blocking {
  count: u32,
}

var<uniform> blocking: Blocking;
