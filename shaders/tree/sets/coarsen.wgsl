#include "tree/sets/scaling.wgsl"

@compute @workgroup_size(GROUP)
fn markLeaves(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id);
  if (leaf < scaling.leafCount) { markLeaf(coarsePlace(cellOf(sourceLeaves[leaf].origin)).cell); }
}

@compute @workgroup_size(GROUP)
fn markSlabs(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id);
  if (leaf >= scaling.leafCount) { return; }
  let place = coarsePlace(cellOf(sourceLeaves[leaf].origin));
  let coarseLeaf = markedFindLeaf(place.cell);
  let map = coarseMap(place.part);
  var merged = Slab();
  for (var x = 0u; x < 8u; x++) {
    merged |= sourceLeaves[leaf].slabs[x];
    if (isZero64(merged) || (x < 7u && mapped(map.x, x + 1u) == mapped(map.x, x))) { continue; }
    var columns = Slab();
    for (var z = 0u; z < 8u; z++) { columns |= moveColumn(merged, z, mapped(map.z, z)); }
    var coarse = Slab();
    for (var y = 0u; y < 8u; y++) { coarse |= slabWithRow(slabRow(columns, y), mapped(map.y, y)); }
    markSlab(coarseLeaf, mapped(map.x, x), coarse);
    merged = Slab();
  }
}
