// For each voxel, the rank of the nearest one of another lattice.
#include "tree/affine-map.wgsl"
#include "tree/channels/each-voxel.wgsl"
#include "tree/tree.wgsl" as source

var<uniform> toSource: AffineMap;
var<storage, read_write> ranks: array<u32>;

fn visitVoxel(voxel: vec3i, rank: u32) {
  let place = mapAffine(toSource, voxel);
  ranks[rank] = sourceFindVoxel(place.whole + vec3i(place.fraction >> vec3u(31u)));
}
