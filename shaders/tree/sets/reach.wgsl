// Marks exactly the leaves that a stencil reaches from each source leaf.
#include "tree/build/mark.wgsl"
#include "tree/sets/stencil.wgsl"
#include "tree/slabs.wgsl"
#include "tree/tree.wgsl" as source

// The neighbours, as bits, that one box reaches.
fn reachOfBox(leaf: u32, low: vec3i, high: vec3i) -> u32 {
  var reached = 0u;
  let nearest = cellOf(low);
  let farthest = cellOf(high + 7);
  for (var dx = nearest.x; dx <= farthest.x; dx++) {
    var projection = Slab();
    for (var x = max(8 * dx - high.x, 0); x <= min(8 * dx + 7 - low.x, 7); x++) {
      projection |= sourceLeaves[leaf].slabs[x];
    }
    if (isZero64(projection)) { continue; }
    for (var dy = nearest.y; dy <= farthest.y; dy++) {
      for (var dz = nearest.z; dz <= farthest.z; dz++) {
        let corner = 8 * vec2i(dy, dz);
        let reaching = projection & slabRectangle(corner - high.yz, corner + 7 - low.yz);
        reached |= u32(!isZero64(reaching)) << neighbourNumber(vec3i(dx, dy, dz));
      }
    }
  }
  return reached;
}

@compute @workgroup_size(GROUP)
fn markReached(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id);
  if (leaf >= stencil.leafCount) { return; }
  var reached = 0u;
  for (var i = 0u; i < stencil.boxCount; i++) {
    reached |= reachOfBox(leaf, stencil.boxMin[i].xyz, stencil.boxMax[i].xyz);
  }
  let cell = cellOf(sourceLeaves[leaf].origin);
  for (; reached != 0u; reached &= reached - 1u) {
    markLeaf(cell + neighbourOffset(firstTrailingBit(reached)));
  }
}
