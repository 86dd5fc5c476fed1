// Sums of one word each that cannot overflow: the rare carry out of a word is noted in a list.

struct Carries {
  count: atomic<u32>,
  words: array<u32>,
}

struct Summing {
  // There were enough samples for a voxel's count of them to carry.
  countsMayCarry: u32,
}

var<uniform> summing: Summing;
var<storage, read_write> sums: array<atomic<u32>>;
var<storage, read_write> carries: Carries;

fn addToSum(word: u32, amount: u32) {
  if (atomicAdd(&sums[word], amount) > ~amount) { carries.words[atomicAdd(&carries.count, 1u)] = word; }
}

fn wholeSum(word: u32, mayCarry: bool) -> vec2u {
  var sum = vec2u(atomicLoad(&sums[word]), 0u);
  if (mayCarry) {
    for (var i = 0u; i < atomicLoad(&carries.count); i++) { sum.y += u32(carries.words[i] == word); }
  }
  return sum;
}

// The first `bits` binary digits of a quotient below 2, in two words, and whether anything remains.
fn divide64(dividend: vec2u, divisor: vec2u, bits: u32) -> vec3u {
  var rest = dividend;
  var quotient = vec2u();
  for (var bit = 0u; bit < bits; bit++) {
    let fits = !less64(rest, divisor);
    rest = select(rest, subtract64(rest, divisor), fits);
    rest = add64(rest, rest);
    quotient = add64(quotient, quotient) | vec2u(u32(fits), 0u);
  }
  return vec3u(quotient, u32(!isZero64(rest)));
}
