// What coarsening and refining share. A fine leaf always lies within one coarse leaf.
#include "tree/build/mark.wgsl"
#include "tree/slabs.wgsl"
#include "tree/tree.wgsl" as source

struct Scaling {
  factor: vec3i,
  leafCount: u32,
  // Added to fine cells, so that voxels are grouped from the lattice's anchor.
  phase: vec3i,
}

var<uniform> scaling: Scaling;

struct CoarsePlace {
  cell: vec3i,
  // Which of the coarse leaf's fine leaves this is.
  part: vec3u,
}

fn coarsePlace(fineCell: vec3i) -> CoarsePlace {
  let cell = fineCell + scaling.phase;
  // Division rounds towards zero, and the complement of a negative cell is not negative.
  let flip = cell >> vec3u(31u);
  let coarse = vec3i(vec3u(cell ^ flip) / vec3u(scaling.factor)) ^ flip;
  return CoarsePlace(coarse, vec3u(cell - coarse * scaling.factor));
}

// Where in the coarse leaf the voxel at `fine` of this part lies.
fn coarseVoxel(part: vec3u, fine: u32) -> vec3u {
  // Exact: the half keeps the quotient further from a whole number than float32 can err, for factors up to 4096.
  return vec3u((vec3f(part * 8u + fine) + 0.5) * (1.0 / vec3f(scaling.factor)));
}

// `coarseVoxel` of 0 to 7 for each axis, four bits each.
fn coarseMap(part: vec3u) -> vec3u {
  var map = vec3u();
  for (var fine = 0u; fine < 8u; fine++) { map |= coarseVoxel(part, fine) << vec3u(fine * 4u); }
  return map;
}

fn mapped(map: u32, fine: u32) -> u32 {
  return (map >> (fine * 4u)) & 7u;
}

fn moveColumn(slab: Slab, fromZ: u32, toZ: u32) -> Slab {
  return ((slab >> vec2u(fromZ)) & vec2u(0x01010101u)) << vec2u(toZ);
}
