// Writes the signed distance, in world units, of each voxel that was kept.
#include "gpu/dispatch.wgsl"
#include "ops/spheres/depth.wgsl"
#include "tree/tree.wgsl" as grid
#include "tree/tree.wgsl" as shells

struct Params {
  leafCount: u32,
  band: f32,
  voxelSize: f32,
  background: f32,
}

var<uniform> params: Params;
var<storage, read> depths: array<u32>;
var<storage, read_write> values: array<f32>;

// Half a leaf to a workgroup.
@compute @workgroup_size(GROUP)
fn writeValues(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let leaf = groupIndex(group) / 2u;
  let slot = groupIndex(group) % 2u * GROUP + lane;
  if (leaf >= params.leafCount) { return; }
  let rank = gridRankInLeaf(leaf, slot);
  if (rank == NONE) { return; }
  let depth = depths[shellsFindVoxel(gridLeaves[leaf].origin + childAt(slot, 3u))];
  values[rank] = clamp(distanceOfDepth(depth, params.band) * params.voxelSize, -params.background, params.background);
}
