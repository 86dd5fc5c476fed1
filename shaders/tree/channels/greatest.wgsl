// The greatest of integers. A voxel's words are whether it has a sample, and the greatest in unsigned order.
#include "tree/channels/output.wgsl"
#include "tree/channels/samples.wgsl"

override SIGNED: bool;

var<storage, read_write> sums: array<atomic<u32>>;

fn flipSign(value: u32) -> u32 {
  return value ^ (u32(SIGNED) << 31u);
}

fn sampleAt(index: u32, voxel: u32) -> Sample {
  return Sample(flipSign(sampleWord(index)), vec4u());
}

fn addRun(voxel: u32, run: Sample, length: u32) {
  atomicStore(&sums[voxel * 2u], 1u);
  atomicMax(&sums[voxel * 2u + 1u], run.key);
}

@compute @workgroup_size(GROUP)
fn writeVoxels(@builtin(global_invocation_id) id: vec3u) {
  let voxel = threadIndex(id);
  if (voxel >= output.rankCount) { return; }
  let greatest = flipSign(atomicLoad(&sums[voxel * 2u + 1u]));
  writeOutput(voxel, select(output.fallback, greatest, atomicLoad(&sums[voxel * 2u]) != 0u));
}
