// Reads a channel as the values that a file should hold.
#include "tree/channels/encoding.wgsl"

var<uniform> field: Field;
var<storage, read> stored: array<u32>;
// The value of each of a colour's 256 levels.
var<storage, read> levels: array<f32>;

fn storedAt(rank: u32, component: u32) -> u32 {
  return stored[wordIndexOf(field, rank, component)];
}

fn decode(word: u32, component: u32) -> u32 {
  if (field.encoding == COLOR_BYTES) { return bitcast<u32>(levels[(word >> (8u * component)) & 255u]); }
  if (field.encoding == ALPHA_BYTE) { return bitcast<u32>(levels[word >> 24u]); }
  return decodeNumber(field, word);
}

fn valueAt(rank: u32, component: u32) -> u32 {
  return decode(storedAt(rank, component), component);
}
