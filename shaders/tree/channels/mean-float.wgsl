// The mean or sum of floats, the same in any order. Their range is cut into fixed bins of 28 bits, and a voxel sums, as
// integers, the bin of its largest sample and the one below, or two below for float64.
// What a sample adds to a bin depends on nothing else, so a
// larger sample that comes later only has to drop the bins that fall out of reach.
#include "tree/channels/samples.wgsl"
#include "tree/channels/sums.wgsl"
#include "tree/channels/wide-output.wgsl"

// A batch of samples first raises the top bins, and is then added.
override RAISES = false;
override DIVIDES = true;
// The samples are float64.
override WIDE = false;

const BIN_BITS = 28u;

fn binCount() -> u32 {
  return select(2u, 3u, WIDE);
}

// A voxel's words: its number of samples, its top bin, and a signed 64-bit sum for each bin in reach.
fn firstWord(voxel: u32) -> u32 {
  return voxel * (2u + 2u * binCount());
}

fn binWord(voxel: u32, bin: u32) -> u32 {
  return firstWord(voxel) + 2u + (bin % binCount()) * 2u;
}

fn topBin(voxel: u32) -> u32 {
  return atomicLoad(&sums[firstWord(voxel) + 1u]);
}

// The part that lies in a bin of a significand whose lowest bit is bit `position` of the range. Bins count from 1.
fn sliceIn(bin: u32, significand: vec2u, position: u32) -> i32 {
  let shift = i32(position) - i32(BIN_BITS) * (i32(bin) - 1);
  var moved = select(0u, select(significand.x >> u32(-shift), significand.x << u32(shift), shift >= 0), abs(shift) < 32);
  if (WIDE && shift < 0) { moved = shiftRight64(significand, u32(-shift)).x; }
  return i32(moved & ((1u << BIN_BITS) - 1u));
}

fn sampleAt(index: u32, voxel: u32) -> Sample {
  var bits = vec2u(0u, sampleWord(index));
  if (WIDE) { bits = sampleFloat64(index); }
  let fractionBits = select(23u, 20u, WIDE);
  let biased = (bits.y & ~SIGN_BIT) >> fractionBits;
  if (biased == select(0xffu, 0x7ffu, WIDE)) { return Sample(); }
  let position = max(biased, 1u);
  if (RAISES) { return Sample((position + select(23u, 52u, WIDE)) / BIN_BITS + 1u, vec4u()); }
  let leading = (bits.y & ((1u << fractionBits) - 1u)) | (u32(biased != 0u) << fractionBits);
  let significand = select(vec2u(leading, 0u), vec2u(bits.x, leading), WIDE);
  let top = topBin(voxel);
  var slices = vec3i(sliceIn(top, significand, position), sliceIn(top - 1u, significand, position), 0);
  if (WIDE) { slices.z = sliceIn(top - 2u, significand, position); }
  return Sample(top, vec4u(vec3u(select(slices, -slices, bits.y >= SIGN_BIT)), 1u));
}

fn clearBin(word: u32) {
  atomicStore(&sums[word], 0u);
  atomicStore(&sums[word + 1u], 0u);
}

fn addToBin(word: u32, amount: u32) {
  if (amount == 0u) { return; }
  var weighted = vec2u(amount, 0u);
  if (weight > 1u) { weighted = multiplyWide(amount, weight); }
  let high = weighted.y + u32(atomicAdd(&sums[word], weighted.x) > ~weighted.x) - (amount >> 31u) * weight;
  if (high != 0u) { atomicAdd(&sums[word + 1u], high); }
}

fn addRun(voxel: u32, run: Sample, length: u32) {
  let top = run.key;
  if (!RAISES) {
    addToSum(firstWord(voxel), run.amounts.w * weight);
    addToBin(binWord(voxel, top), run.amounts.x);
    addToBin(binWord(voxel, top - 1u), run.amounts.y);
    if (WIDE) { addToBin(binWord(voxel, top - 2u), run.amounts.z); }
  } else if (top > topBin(voxel)) {
    let before = atomicMax(&sums[firstWord(voxel) + 1u], top);
    if (before == 0u) { return; }
    for (var lost = 0u; lost < binCount() && before + lost < top; lost++) { clearBin(binWord(voxel, before + 1u + lost)); }
  }
}

fn binValue(voxel: u32, bin: u32) -> Float64 {
  let word = binWord(voxel, bin);
  let sum = vec2u(atomicLoad(&sums[word]), atomicLoad(&sums[word + 1u]));
  let magnitude = select(sum, subtract64(vec2u(), sum), sum.y >= SIGN_BIT);
  return packFloat64(sum.y & SIGN_BIT, magnitude, i32(BIN_BITS) * (i32(bin) - 1) - select(150, 1075, WIDE));
}

// With a last bit for whatever lies below the digits. WGSL's own division may round differently from one GPU to the next.
fn quotientOf(sum: Float64, terms: vec2u, digits: u32) -> Unpacked {
  let count = select(vec2u(1u, 0u), terms, DIVIDES);
  var parts = unpackFloat64(sum);
  let zeros = leadingZeros64(count);
  parts.exponent -= 63 - i32(zeros);
  if (popcount64(count) == 1u) { return parts; }
  let quotient = divide64(parts.significand, shiftLeft64(count, zeros - 11u), digits);
  return Unpacked(shiftLeft64(quotient.xy, 1u) | vec2u(quotient.z, 0u), parts.exponent + 52 - i32(digits));
}

fn sampleCount(voxel: u32) -> vec2u {
  return wholeSum(firstWord(voxel), summing.countsMayCarry != 0u);
}

@compute @workgroup_size(GROUP)
fn writeVoxels(@builtin(global_invocation_id) id: vec3u) {
  let voxel = threadIndex(id);
  if (voxel >= output.rankCount) { return; }
  let count = sampleCount(voxel);
  var mean = output.fallback;
  if (!isZero64(count)) {
    let top = topBin(voxel);
    let sum = addFloat64(binValue(voxel, top), binValue(voxel, top - 1u));
    let parts = quotientOf(sum, count, 27u);
    // A sum may be too large for any float32 but infinity.
    mean = min(roundToFloat(parts.significand, parts.exponent, 23u, 127).x, INFINITY) | (sum.y & SIGN_BIT);
  }
  writeOutput(voxel, mean);
}

@compute @workgroup_size(GROUP)
fn writeWideVoxels(@builtin(global_invocation_id) id: vec3u) {
  let voxel = threadIndex(id);
  if (voxel >= output.rankCount) { return; }
  let count = sampleCount(voxel);
  var mean = wideOutput.fallback;
  if (!isZero64(count)) {
    let top = topBin(voxel);
    let sum = addFloat64(addFloat64(binValue(voxel, top), binValue(voxel, top - 1u)), binValue(voxel, top - 2u));
    let parts = quotientOf(sum, count, 56u);
    mean = packFloat64(sum.y & SIGN_BIT, parts.significand, parts.exponent);
  }
  writeWideOutput(voxel, mean);
}
