#include "tree/sets/scaling.wgsl"

var<storage, read_write> result: array<Leaf>;

// One thread for each fine leaf that a source leaf covers.
@compute @workgroup_size(GROUP)
fn markLeaves(@builtin(global_invocation_id) id: vec3u) {
  let factor = vec3u(scaling.factor);
  let index = threadIndex(id);
  let leaf = index / (factor.x * factor.y * factor.z);
  if (leaf >= scaling.leafCount) { return; }
  let part = vec3u(index / (factor.y * factor.z), index / factor.z, index) % factor;
  let first = coarseVoxel(part, 0u);
  let last = coarseVoxel(part, 7u);
  var projection = Slab();
  for (var x = first.x; x <= last.x; x++) { projection |= sourceLeaves[leaf].slabs[x]; }
  if (!isZero64(projection & slabRectangle(vec2i(first.yz), vec2i(last.yz)))) {
    markLeaf(cellOf(sourceLeaves[leaf].origin) * scaling.factor + vec3i(part));
  }
}

// One thread for each pair of slabs of the result, which a factor of two makes the same.
@compute @workgroup_size(GROUP)
fn gatherSlabs(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id) / 4u;
  if (leaf >= scaling.leafCount) { return; }
  let place = coarsePlace(cellOf(result[leaf].origin));
  let coarseLeaf = sourceFindLeaf(place.cell);
  var fine = Slab();
  var madeFrom = NONE;
  for (var x = id.x % 4u * 2u; x < id.x % 4u * 2u + 2u; x++) {
    let coarseX = coarseVoxel(place.part, x).x;
    if (coarseX != madeFrom) { fine = refineSlab(sourceSlab(coarseLeaf, coarseX), place.part); }
    madeFrom = coarseX;
    result[leaf].slabs[x] = fine;
  }
}

fn refineSlab(slab: Slab, part: vec3u) -> Slab {
  var rows = Slab();
  for (var y = 0u; y < 8u; y++) { rows |= slabWithRow(slabRow(slab, coarseVoxel(part, y).y), y); }
  var fine = Slab();
  for (var z = 0u; z < 8u; z++) { fine |= moveColumn(rows, coarseVoxel(part, z).z, z); }
  return fine;
}
