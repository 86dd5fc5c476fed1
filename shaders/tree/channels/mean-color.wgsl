// The mean of each byte of a colour, rounded half up. A voxel's sums are its number of samples, then one for each byte.
#include "tree/channels/output.wgsl"
#include "tree/channels/samples.wgsl"
#include "tree/channels/sums.wgsl"
#include "tree/channels/uncolored.wgsl"

// Points are opaque.
fn summedBytes() -> u32 {
  return select(4u, 3u, FROM_POINTS);
}

fn sampleAt(index: u32, voxel: u32) -> Sample {
  let word = sampleWord(index);
  if (!FROM_POINTS) { return Sample(0u, (vec4u(word) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u)); }
  let stored = vec4u(word & 0xffffu, word >> 16u, values[index * samples.stride + 1u] & 0xffffu, 0u);
  if (isUncolored(word, stored.z)) { return Sample(NONE, vec4u()); }
  // The high byte gives back an 8-bit colour whether it was widened by 256 or by 257.
  return Sample(0u, (stored * samples.colorScale) >> vec4u(8u));
}

fn addRun(voxel: u32, run: Sample, length: u32) {
  if (run.key == NONE) { return; }
  let first = voxel * (summedBytes() + 1u);
  addToSum(first, length * weight);
  for (var i = 0u; i < summedBytes(); i++) { addToSum(first + 1u + i, run.amounts[i] * weight); }
}

fn meanByte(word: u32, count: vec2u) -> u32 {
  if (less64(count, vec2u(1u << 23u, 0u))) { return (atomicLoad(&sums[word]) + count.x / 2u) / count.x; }
  return divide64(add64(wholeSum(word, true), shiftRight64(count, 1u)), shiftLeft64(count, 7u), 8u).x;
}

@compute @workgroup_size(GROUP)
fn writeVoxels(@builtin(global_invocation_id) id: vec3u) {
  let voxel = threadIndex(id);
  if (voxel >= output.rankCount) { return; }
  let first = voxel * (summedBytes() + 1u);
  let count = wholeSum(first, summing.countsMayCarry != 0u);
  var color = output.fallback;
  if (!isZero64(count)) {
    color = select(0u, 0xff000000u, FROM_POINTS);
    for (var i = 0u; i < summedBytes(); i++) { color |= meanByte(first + 1u + i, count) << (8u * i); }
  }
  writeOutput(voxel, color);
}
