// The mean or sum of floats, the same in any order. Their range is cut into fixed bins of 28 bits, and a voxel sums, as
// integers, the bin of its largest sample and the one below. What a sample adds to a bin depends on nothing else, so a
// larger sample that comes later only has to drop the bins that fall out of reach.
#include "tree/channels/output.wgsl"
#include "tree/channels/samples.wgsl"
#include "tree/channels/sums.wgsl"
#include "gpu/float64.wgsl"

// A batch of samples first raises the top bins, and is then added.
override RAISES = false;
override DIVIDES = true;

const BIN_BITS = 28u;
// A voxel's words: its number of samples, its top bin, and signed 64-bit sums for an even and an odd bin.
const VOXEL_WORDS = 6u;

fn binWord(voxel: u32, bin: u32) -> u32 {
  return voxel * VOXEL_WORDS + 2u + (bin & 1u) * 2u;
}

fn topBin(voxel: u32) -> u32 {
  return atomicLoad(&sums[voxel * VOXEL_WORDS + 1u]);
}

// The part that lies in a bin of a significand whose lowest bit is bit `position` of the range. Bins count from 1.
fn sliceIn(bin: u32, significand: u32, position: u32) -> i32 {
  let shift = i32(position) - i32(BIN_BITS) * (i32(bin) - 1);
  let moved = select(significand >> u32(-shift), significand << u32(shift), shift >= 0);
  return select(0, i32(moved & ((1u << BIN_BITS) - 1u)), abs(shift) < 32);
}

fn sampleAt(index: u32, voxel: u32) -> Sample {
  let bits = sampleWord(index);
  let biased = (bits >> 23u) & 0xffu;
  if (biased == 0xffu) { return Sample(); }
  let position = max(biased, 1u);
  if (RAISES) { return Sample((position + 23u) / BIN_BITS + 1u, vec4u()); }
  let significand = (bits & 0x7fffffu) | select(0u, 0x800000u, biased != 0u);
  let top = topBin(voxel);
  let slices = vec2i(sliceIn(top, significand, position), sliceIn(top - 1u, significand, position));
  return Sample(top, vec4u(vec2u(select(slices, -slices, bits >= SIGN_BIT)), 1u, 0u));
}

fn clearBin(word: u32) {
  atomicStore(&sums[word], 0u);
  atomicStore(&sums[word + 1u], 0u);
}

fn addToBin(word: u32, amount: u32) {
  if (amount == 0u) { return; }
  let high = u32(atomicAdd(&sums[word], amount) > ~amount) - (amount >> 31u);
  if (high != 0u) { atomicAdd(&sums[word + 1u], high); }
}

fn addRun(voxel: u32, run: Sample, length: u32) {
  let top = run.key;
  if (!RAISES) {
    addToSum(voxel * VOXEL_WORDS, run.amounts.z);
    addToBin(binWord(voxel, top), run.amounts.x);
    addToBin(binWord(voxel, top - 1u), run.amounts.y);
  } else if (top > topBin(voxel)) {
    let before = atomicMax(&sums[voxel * VOXEL_WORDS + 1u], top);
    if (before == 0u) { return; }
    if (top > before) { clearBin(binWord(voxel, before - 1u)); }
    if (top > before + 1u) { clearBin(binWord(voxel, before)); }
  }
}

fn binValue(voxel: u32, bin: u32) -> Float64 {
  let word = binWord(voxel, bin);
  let sum = vec2u(atomicLoad(&sums[word]), atomicLoad(&sums[word + 1u]));
  let magnitude = select(sum, subtract64(vec2u(), sum), sum.y >= SIGN_BIT);
  return packFloat64(sum.y & SIGN_BIT, magnitude, i32(BIN_BITS) * (i32(bin) - 1) - 150);
}

// WGSL's own division may round differently from one GPU to the next.
fn quotientBits(sum: Float64, count: vec2u) -> u32 {
  var parts = unpackFloat64(sum);
  let zeros = leadingZeros64(count);
  parts.exponent -= 63 - i32(zeros);
  if (popcount64(count) > 1u) {
    let digits = divide64(parts.significand, shiftLeft64(count, zeros - 11u), 27u);
    parts = Unpacked(vec2u(digits.x * 2u + digits.y, 0u), parts.exponent + 52 - 27);
  }
  // A sum may be too large for any float32 but infinity.
  return min(roundToFloat(parts.significand, parts.exponent, 23u, 127).x, 0x7f800000u) | (sum.y & SIGN_BIT);
}

@compute @workgroup_size(GROUP)
fn writeVoxels(@builtin(global_invocation_id) id: vec3u) {
  let voxel = threadIndex(id);
  if (voxel >= output.rankCount) { return; }
  let count = wholeSum(voxel * VOXEL_WORDS, summing.countsMayCarry != 0u);
  var mean = output.fallback;
  if (!isZero64(count)) {
    let top = topBin(voxel);
    mean = quotientBits(addFloat64(binValue(voxel, top), binValue(voxel, top - 1u)), select(vec2u(1u, 0u), count, DIVIDES));
  }
  writeOutput(voxel, mean);
}
