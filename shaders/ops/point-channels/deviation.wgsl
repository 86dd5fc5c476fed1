// What happens between the passes that find a standard deviation, and after them.
#include "gpu/dispatch.wgsl"
#include "gpu/float64.wgsl"
#include "tree/channels/output.wgsl"

var<storage, read> differences: array<u32>;
var<storage, read> squares: array<f32>;
var<storage, read_write> centres: array<Float64>;

@compute @workgroup_size(GROUP)
fn moveCentres(@builtin(global_invocation_id) id: vec3u) {
  let voxel = threadIndex(id);
  if (voxel < output.rankCount) { centres[voxel] = addFloat64(centres[voxel], float64FromFloat32Bits(differences[voxel])); }
}

@compute @workgroup_size(GROUP)
fn writeDeviations(@builtin(global_invocation_id) id: vec3u) {
  let voxel = threadIndex(id);
  if (voxel >= output.rankCount) { return; }
  let rest = bitcast<f32>(differences[voxel]);
  let variance = squares[voxel] - rest * rest;
  writeOutput(voxel, select(0u, bitcast<u32>(sqrt(variance)), variance > 0.0));
}
