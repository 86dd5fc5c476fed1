// A union of boxes of offsets, each within 8 voxels, so that a leaf reaches only its 26 neighbours.
#include "tree/neighbours.wgsl"

struct Stencil {
  boxMin: array<vec4i, 3>,
  boxMax: array<vec4i, 3>,
  boxCount: u32,
  leafCount: u32,
}

var<uniform> stencil: Stencil;
