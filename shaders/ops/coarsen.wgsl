#include "ops/scaling.wgsl"

@compute @workgroup_size(GROUP)
fn markLeaves(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id);
  if (leaf < scaling.leafCount) { markLeaf(coarsePlace(cellOf(sourceLeaves[leaf].origin)).cell); }
}

@compute @workgroup_size(GROUP)
fn markSlabs(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id) / 8u;
  let x = id.x % 8u;
  if (leaf >= scaling.leafCount) { return; }
  let slab = sourceLeaves[leaf].slabs[x];
  if (isZero64(slab)) { return; }
  let place = coarsePlace(cellOf(sourceLeaves[leaf].origin));
  var columns = Slab();
  for (var z = 0u; z < 8u; z++) { columns |= moveColumn(slab, z, coarseVoxel(place.part, z).z); }
  var coarse = Slab();
  for (var y = 0u; y < 8u; y++) { coarse |= slabWithRow(slabRow(columns, y), coarseVoxel(place.part, y).y); }
  markSlab(markedFindLeaf(place.cell), coarseVoxel(place.part, x).x, coarse);
}
