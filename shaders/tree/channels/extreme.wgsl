// The greatest or the least. A voxel's words are whether it has a sample, and its best key, complemented for the least.
#include "tree/channels/ordered.wgsl"
#include "tree/channels/output.wgsl"
#include "tree/channels/samples.wgsl"

override LEAST: bool;

var<storage, read_write> sums: array<atomic<u32>>;

fn turned(key: u32) -> u32 {
  return select(key, ~key, LEAST);
}

fn sampleAt(index: u32, voxel: u32) -> Sample {
  let word = sampleWord(index);
  return Sample(turned(keyOfWord(word)), vec4u(u32(isNumber(word))));
}

fn addRun(voxel: u32, run: Sample, length: u32) {
  if (run.amounts.x == 0u) { return; }
  atomicStore(&sums[voxel * 2u], 1u);
  atomicMax(&sums[voxel * 2u + 1u], run.key);
}

@compute @workgroup_size(GROUP)
fn writeVoxels(@builtin(global_invocation_id) id: vec3u) {
  let voxel = threadIndex(id);
  if (voxel >= output.rankCount) { return; }
  let best = wordOfKey(turned(atomicLoad(&sums[voxel * 2u + 1u])));
  writeOutput(voxel, select(output.fallback, best, atomicLoad(&sums[voxel * 2u]) != 0u));
}
