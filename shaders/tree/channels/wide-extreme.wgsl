// The greatest or the least float64. A voxel's words are those of its best key, high word first, which is never zero.
#include "tree/channels/samples.wgsl"
#include "tree/channels/wide-output.wgsl"

override LEAST: bool;
// A batch of samples first raises the high words, and then the low words of those that reached them.
override RAISES = false;

var<storage, read_write> sums: array<atomic<u32>>;

fn flippedBits(isNegative: bool) -> vec2u {
  return select(vec2u(0u, SIGN_BIT), vec2u(~0u), isNegative) ^ vec2u(select(0u, ~0u, LEAST));
}

fn sampleAt(index: u32, voxel: u32) -> Sample {
  let value = sampleFloat64(index);
  if (isNanFloat64(value)) { return Sample(); }
  let key = value ^ flippedBits(value.y >= SIGN_BIT);
  if (RAISES) { return Sample(key.y, vec4u()); }
  return Sample(select(0u, key.x, key.y == atomicLoad(&sums[voxel * 2u])), vec4u());
}

fn addRun(voxel: u32, run: Sample, length: u32) {
  if (!RAISES) {
    atomicMax(&sums[voxel * 2u + 1u], run.key);
  } else if (run.key > atomicMax(&sums[voxel * 2u], run.key)) {
    atomicStore(&sums[voxel * 2u + 1u], 0u);
  }
}

@compute @workgroup_size(GROUP)
fn writeWideVoxels(@builtin(global_invocation_id) id: vec3u) {
  let voxel = threadIndex(id);
  if (voxel >= output.rankCount) { return; }
  let key = vec2u(atomicLoad(&sums[voxel * 2u + 1u]), atomicLoad(&sums[voxel * 2u]));
  writeWideOutput(voxel, select(wideOutput.fallback, key ^ flippedBits((key.y < SIGN_BIT) != LEAST), key.y != 0u));
}
