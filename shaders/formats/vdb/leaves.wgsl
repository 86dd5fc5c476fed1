// Writes a window of OpenVDB's leaf buffers. Each is its value mask, one byte that tells how its inactive values are
// stored, in a level set a mask of those that are outside, and its active values. The byte leaves nothing aligned.
#include "gpu/dispatch.wgsl"
#include "tree/tree.wgsl" as grid
#include "tree/channels/field.wgsl"
#include "formats/volume/slots.wgsl"

const THREAD_WORDS = 8u;
const MASK_BYTES = 64u;

struct Params {
  firstByte: u32,
  words: u32,
  leafCount: u32,
  // Of the one or two masks together, and of a value.
  masksWords: u32,
  valueWords: u32,
  inactiveCode: u32,
}

var<uniform> params: Params;
var<storage, read_write> window: array<u32>;

fn startOf(leaf: u32) -> u32 {
  return leaf * (4u * params.masksWords + 1u) + 4u * params.valueWords * gridLeaves[leaf].firstVoxel;
}

fn sizeOf(leaf: u32) -> u32 {
  return 4u * params.masksWords + 1u + 4u * params.valueWords * gridVoxelCount(leaf);
}

fn leafHolding(position: u32) -> u32 {
  var low = 0u;
  var high = params.leafCount;
  while (high - low > 1u) {
    let middle = (low + high) / 2u;
    if (startOf(middle) <= position) { low = middle; } else { high = middle; }
  }
  return low;
}

// A word of the leaf's buffer, as if that did not have the byte.
fn bufferWord(leaf: u32, index: u32) -> u32 {
  if (index < maskWords(LEAF)) { return gridLeaves[leaf].slabs[index >> 1u][index & 1u]; }
  if (index < params.masksWords) { return ~planeWord(planes.inside, wordOf(LEAF, leaf, 32u * (index - maskWords(LEAF)))); }
  let word = index - params.masksWords;
  return valueAt(gridLeaves[leaf].firstVoxel + word / params.valueWords, word % params.valueWords);
}

@compute @workgroup_size(GROUP)
fn packLeaves(@builtin(global_invocation_id) id: vec3u) {
  let first = threadIndex(id) * THREAD_WORDS;
  if (first >= params.words) { return; }
  var leaf = leafHolding(params.firstByte + 4u * first);
  var at = params.firstByte + 4u * first - startOf(leaf);
  var size = sizeOf(leaf);
  for (var index = first; index < min(first + THREAD_WORDS, params.words); index++) {
    var word = 0u;
    for (var filled = 0u; filled < 4u && leaf < params.leafCount;) {
      var bytes = params.inactiveCode;
      var count = 1u;
      if (at != MASK_BYTES) {
        let aligned = at - u32(at > MASK_BYTES);
        bytes = bufferWord(leaf, aligned >> 2u) >> (8u * (aligned & 3u));
        count = 4u - max(aligned & 3u, filled);
      }
      word |= bytes << (8u * filled);
      filled += count;
      at += count;
      if (at == size) {
        leaf++;
        at = 0u;
        size = sizeOf(min(leaf, params.leafCount - 1u));
      }
    }
    window[index] = word;
  }
}
