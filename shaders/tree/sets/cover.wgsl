// Feeds the builder with a box on another lattice for each voxel.
#include "tree/affine-map.wgsl"
#include "tree/build/mark.wgsl"
#include "tree/channels/each-voxel.wgsl"

var<uniform> toFirst: AffineMap;
var<uniform> toLast: AffineMap;

fn visitVoxel(voxel: vec3i, rank: u32) {
  let first = mapAffine(toFirst, voxel).whole;
  let last = max(first, mapAffine(toLast, voxel).whole);
  for (var x = first.x; x <= last.x; x++) {
    for (var y = first.y; y <= last.y; y++) {
      for (var z = first.z; z <= last.z; z++) { markVoxel(vec3i(x, y, z)); }
    }
  }
}
