// Feeds the builder the inside of a mesh: that of each leaf with crossings, and what its top layer says of the gap above.
// The cells of a gap that are wholly inside can be left out, and fed by themselves as the voxels of another topology.
#include "tree/build/mark.wgsl"
#include "tree/find.wgsl" as near

struct Params {
  leafCount: u32,
  // Whole cells are left to tiles, unless `near` has a leaf there.
  makesTiles: u32,
}

var<uniform> params: Params;
var<storage, read> crossed: array<Leaf>;
var<storage, read> above: array<u32>;
var<storage, read> inside: array<Slab>;

fn markInside(cell: vec3i, x: u32, slab: Slab) {
  if (PASS == VOXEL_PASS) { markSlab(markedFindLeaf(cell), x, slab); } else { markLeaf(cell); }
}

// What each slab of the gap above a slab holds.
fn continuation(slab: Slab) -> Slab {
  return ((slab >> vec2u(7u)) & vec2u(0x01010101u)) * 255u;
}

fn leadsToTiles(leaf: u32) -> bool {
  var inAll = ~Slab();
  for (var x = 0u; x < 8u; x++) { inAll &= inside[leaf * 8u + x]; }
  return params.makesTiles != 0u && all(continuation(inAll) == ~Slab());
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
  let continued = continuation(slab);
  if (isZero64(continued) || above[leaf] == NONE) { return; }
  let end = cellOf(crossed[above[leaf]].origin).z;
  let hasTiles = leadsToTiles(leaf);
  for (var z = cell.z + 1; z < end; z++) {
    if (!hasTiles || nearFindLeaf(vec3i(cell.xy, z)) != NONE) { markInside(vec3i(cell.xy, z), x, continued); }
  }
}

@compute @workgroup_size(GROUP)
fn markTiles(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id);
  if (leaf >= params.leafCount || above[leaf] == NONE || !leadsToTiles(leaf)) { return; }
  let end = cellOf(crossed[above[leaf]].origin).z;
  for (var cell = cellOf(crossed[leaf].origin) + vec3i(0, 0, 1); cell.z < end; cell.z++) {
    if (nearFindLeaf(cell) == NONE) { markVoxel(cell); }
  }
}
