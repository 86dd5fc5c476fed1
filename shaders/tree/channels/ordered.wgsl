// Words of any type as keys whose unsigned order is that of their values.

const UNSIGNED_WORDS = 0u;
const SIGNED_WORDS = 1u;
const FLOAT_WORDS = 2u;
override WORDS = UNSIGNED_WORDS;

fn flippedBits(isNegative: bool) -> u32 {
  if (WORDS == UNSIGNED_WORDS) { return 0u; }
  return select(1u << 31u, ~0u, WORDS == FLOAT_WORDS && isNegative);
}

fn keyOfWord(word: u32) -> u32 {
  return word ^ flippedBits(i32(word) < 0);
}

fn wordOfKey(key: u32) -> u32 {
  return key ^ flippedBits(i32(key) >= 0);
}

fn isNumber(word: u32) -> bool {
  return WORDS != FLOAT_WORDS || (word << 1u) <= 0xff000000u;
}
