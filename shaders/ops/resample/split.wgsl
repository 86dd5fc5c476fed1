// Makes the voxels of a finer lattice whose images are active.
#include "tree/build/mark.wgsl"
#include "tree/channels/find-near.wgsl" as source
#include "tree/channels/index-map.wgsl"
#include "tree/slabs.wgsl"

struct Params {
  // The most fine leaves that a source leaf touches along each axis.
  parts: vec3u,
  leafCount: u32,
  // Holds every fine voxel, and may be mapped.
  boxMin: vec3i,
  boxMax: vec3i,
}

var<uniform> params: Params;
var<uniform> toCoarse: IndexMap;
// To a fine voxel a little before the first whose image is the coarse one.
var<uniform> toFine: IndexMap;
var<storage, read_write> result: array<Leaf>;

// One thread for each fine leaf that a source leaf may touch.
@compute @workgroup_size(GROUP)
fn markLeaves(@builtin(global_invocation_id) id: vec3u) {
  let parts = params.parts;
  let index = threadIndex(id);
  let leaf = index / (parts.x * parts.y * parts.z);
  if (leaf >= params.leafCount) { return; }
  let part = vec3i(vec3u(index / (parts.y * parts.z), index / parts.z, index) % parts);
  let origin = sourceLeaves[leaf].origin;
  let cell = cellOf(mapIndex(toFine, max(origin, toFine.start))) + part;
  if (any(cell < cellOf(params.boxMin)) || any(cell > cellOf(params.boxMax))) { return; }
  let first = mapIndex(toCoarse, max(cell * 8, params.boxMin)) - origin;
  let last = mapIndex(toCoarse, min(cell * 8 + 7, params.boxMax)) - origin;
  var projection = Slab();
  for (var x = max(first.x, 0); x <= min(last.x, 7); x++) { projection |= sourceLeaves[leaf].slabs[x]; }
  if (!isZero64(projection & slabRectangle(first.yz, last.yz))) { markLeaf(cell); }
}

@compute @workgroup_size(GROUP)
fn gatherSlabs(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id) / 8u;
  let x = i32(id.x % 8u);
  if (leaf >= params.leafCount) { return; }
  let origin = result[leaf].origin;
  let first = max(params.boxMin, origin) - origin;
  let last = min(params.boxMax, origin + 7) - origin;
  var slab = Slab();
  if (x >= first.x && x <= last.x) {
    var coarseZ: array<i32, 8>;
    for (var z = first.z; z <= last.z; z++) { coarseZ[z] = mapAxis(toCoarse, origin.z + z, 2u); }
    var line = vec2i(mapAxis(toCoarse, origin.x + x, 0u), 0);
    var row = 0u;
    for (var y = first.y; y <= last.y; y++) {
      let coarseY = mapAxis(toCoarse, origin.y + y, 1u);
      if (y == first.y || coarseY != line.y) {
        line.y = coarseY;
        row = 0u;
        for (var z = first.z; z <= last.z; z++) { row |= u32(sourceFindNear(vec3i(line, coarseZ[z])) != NONE) << u32(z); }
      }
      slab |= slabWithRow(row, u32(y));
    }
  }
  result[leaf].slabs[x] = slab;
}
