// The share of each voxel that lies inside a level set.
#include "ops/level-set/distance.wgsl"
#include "tree/channels/each-voxel.wgsl"
#include "tree/tree.wgsl" as source

struct Params {
  scale: f32,
}

var<uniform> params: Params;
var<storage, read> distances: array<f32>;
var<storage, read_write> densities: array<f32>;

fn visitVoxel(voxel: vec3i, rank: u32) {
  let found = sourceFindVoxel(voxel);
  var share = ONE;
  if (found != NONE) { share = clamp(ONE / 2 - quantised(distances[found], params.scale), 1, ONE); }
  densities[rank] = f32(share) * (1.0 / f32(ONE));
}
