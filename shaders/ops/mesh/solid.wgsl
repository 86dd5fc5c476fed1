// Feeds the builder the inside of a mesh: that of each leaf with crossings, and what its top layer says of the gap above.
#include "tree/build/mark.wgsl"

struct Params {
  leafCount: u32,
}

var<uniform> params: Params;
var<storage, read> crossed: array<Leaf>;
var<storage, read> above: array<u32>;
var<storage, read> inside: array<Slab>;

fn markInside(cell: vec3i, x: u32, slab: Slab) {
  if (PASS == VOXEL_PASS) { markSlab(markedFindLeaf(cell), x, slab); } else { markLeaf(cell); }
}

@compute @workgroup_size(GROUP)
fn markSolid(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id) / 8u;
  let x = id.x % 8u;
  if (leaf >= params.leafCount) { return; }
  let slab = inside[leaf * 8u + x];
  if (isZero64(slab)) { return; }
  let cell = cellOf(crossed[leaf].origin);
  markInside(cell, x, slab);
  let continued = ((slab >> vec2u(7u)) & vec2u(0x01010101u)) * 255u;
  if (isZero64(continued) || above[leaf] == NONE) { return; }
  let end = cellOf(crossed[above[leaf]].origin).z;
  for (var z = cell.z + 1; z < end; z++) {
    markInside(vec3i(cell.xy, z), x, continued);
  }
}
