// Marks the leaves of another lattice that a level set's new band may reach.
#include "ops/level-set/source.wgsl" as source
#include "tree/affine-map.wgsl"
#include "tree/build/mark.wgsl"

struct Params {
  // How many leaves along each axis one of the source's may reach, from the one that `toCorner` gives.
  parts: vec3u,
  leafCount: u32,
  // The last voxel that it may reach, from that corner.
  extent: vec3i,
  // In the source's voxels: the band misses a leaf whose middle is further than this from the surface.
  reach: i32,
}

var<uniform> params: Params;
var<uniform> toCorner: AffineMap;
var<uniform> toSource: AffineMap;

@compute @workgroup_size(GROUP)
fn markReached(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id) / (params.parts.x * params.parts.y);
  if (leaf >= params.leafCount) { return; }
  let corner = mapAffine(toCorner, sourceLeaves[leaf].origin).whole;
  let last = cellOf(corner + params.extent);
  var cell = cellOf(corner) + vec3i(vec3u(threadIndex(id) / params.parts.y % params.parts.x, threadIndex(id) % params.parts.y, 0u));
  for (; all(cell <= last); cell.z++) {
    if (params.reach < sourceUnits.width - ONE) {
      let middle = mapAffine(toSource, cell * 8 + 4);
      if (abs(sourceBetween(middle.whole, vec3i(middle.fraction >> vec3u(32u - DISTANCE_BITS)))) > params.reach) { continue; }
    }
    markLeaf(cell);
  }
}
