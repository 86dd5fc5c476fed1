// Distances in fixed point. They decide which voxels are active, so every GPU must get the same ones.
#include "ops/mesh/fixed.wgsl"

const DISTANCE_BITS = 14u;
// One voxel.
const ONE = 16384;
// Stands for any distance beyond those that are held.
const FAR = 2097152;

// A word is a distance, and in its lowest bit whether that is known to be true. The others are solved for.
fn wordOf(distance: i32, isKnown: bool) -> i32 {
  return distance * 2 + i32(isKnown);
}

fn distanceOf(word: i32) -> i32 {
  return word >> 1u;
}

fn isKnown(word: i32) -> bool {
  return (word & 1) != 0;
}

fn farOn(isInside: bool) -> i32 {
  return select(FAR, ~FAR, isInside);
}

// Swaps inside and outside. Zero is outside, so it must become negative, and doing this twice must change nothing.
fn complemented(word: i32, swaps: u32) -> i32 {
  return word ^ select(0, ~1, swaps != 0u);
}

// One multiplication, which rounds alike everywhere. The side is kept, however small the value.
fn quantised(value: f32, scale: f32) -> i32 {
  let size = i32(min(round(abs(value) * scale), f32(FAR - 1)));
  return select(size, -max(size, 1), bitcast<u32>(value) > 0x80000000u);
}

// Growing a solid keeps the distances outside it true. Inside, one may lead to a surface that is now buried.
fn grownWord(distance: i32, width: i32) -> i32 {
  if (abs(distance) >= width) { return wordOf(farOn(distance < 0), true); }
  return wordOf(distance, distance >= 0);
}

fn unitedWord(a: i32, b: i32, width: i32) -> i32 {
  let nearer = min(a, b);
  let distance = distanceOf(nearer);
  let other = distanceOf(max(a, b));
  // Two faces that touch leave no crack.
  if (abs(distance) < 8 && abs(other) < 8) { return wordOf(min(distance, -1), false); }
  // Its nearest point is clear of the other solid.
  if (distance < 0 && distance > -width && other >= ONE - distance) { return nearer; }
  return grownWord(distance, width);
}

// The whole part of a square root. The GPU's own only gives the first guess.
fn squareRoot(square: u32) -> i32 {
  var root = u32(sqrt(f32(square)));
  root -= u32(root * root > square);
  return i32(root + u32((root + 1u) * (root + 1u) <= square));
}

// Rounded down, for components up to 2^29.
fn lengthOf(v: vec3i) -> i32 {
  let square = dotWide(v, v);
  var root = i32(length(vec3f(v)));
  let rest = subtract64(square, multiplySigned(root, root));
  root += i32(floor(select(f32(narrow(rest, 0u)), f32(narrow(rest, 12u)) * 4096.0, root > 0x100000) / f32(2 * root + 1)));
  root -= i32(less64(square, multiplySigned(root, root)));
  return root + i32(!less64(square, multiplySigned(root + 1, root + 1)));
}

// part * ONE / whole, where the part is no larger than the whole.
fn shareOf(part: i32, whole: i32) -> i32 {
  let excess = u32(max(firstLeadingBit(whole) - 15, 0));
  return ((part >> excess) << DISTANCE_BITS) / max(whole >> excess, 1);
}

fn mixed(a: i32, b: i32, share: i32) -> i32 {
  return a + multiplyFixed(b - a, share, DISTANCE_BITS);
}

// Between the corners of a cube, which are in file order.
fn trilinear(corners: array<i32, 8>, shares: vec3i) -> i32 {
  let low = mixed(mixed(corners[0], corners[1], shares.z), mixed(corners[2], corners[3], shares.z), shares.y);
  let high = mixed(mixed(corners[4], corners[5], shares.z), mixed(corners[6], corners[7], shares.z), shares.y);
  return mixed(low, high, shares.x);
}
