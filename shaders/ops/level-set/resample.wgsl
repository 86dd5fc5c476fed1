// Fills bricks from a level set on another lattice.
#include "ops/level-set/bricks.wgsl"
#include "ops/level-set/source.wgsl" as source
#include "tree/affine-map.wgsl"

struct Params {
  // From the source's voxels to the new ones.
  scale: f32,
  // In the source's voxels: interpolated distances up to this one are true.
  trusted: i32,
}

var<uniform> params: Params;
var<uniform> toSource: AffineMap;

@compute @workgroup_size(GROUP)
fn sample(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (isPastBricks(index)) { return; }
  let place = mapAffine(toSource, voxelAt(index));
  let distance = sourceBetween(place.whole, vec3i(place.fraction >> vec3u(32u - DISTANCE_BITS)));
  let scaled = select(quantised(f32(distance), params.scale), distance, abs(distance) >= FAR);
  words[index] = wordOf(scaled, abs(distance) < params.trusted);
}
