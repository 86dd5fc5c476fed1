#include "tree/channels/histogram.wgsl"

var<storage, read> words: array<u32>;

fn binOf(word: u32) -> u32 {
  return countOneBits(words[word]);
}
