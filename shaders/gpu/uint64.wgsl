// Unsigned 64-bit integers as (low word, high word).

fn add64(a: vec2u, b: vec2u) -> vec2u {
  let low = a.x + b.x;
  return vec2u(low, a.y + b.y + u32(low < a.x));
}

fn subtract64(a: vec2u, b: vec2u) -> vec2u {
  return vec2u(a.x - b.x, a.y - b.y - u32(a.x < b.x));
}

fn less64(a: vec2u, b: vec2u) -> bool {
  return a.y < b.y || (a.y == b.y && a.x < b.x);
}

fn isZero64(a: vec2u) -> bool {
  return (a.x | a.y) == 0u;
}

fn popcount64(a: vec2u) -> u32 {
  return countOneBits(a.x) + countOneBits(a.y);
}

fn leadingZeros64(a: vec2u) -> u32 {
  return select(countLeadingZeros(a.y), 32u + countLeadingZeros(a.x), a.y == 0u);
}

// Shifts of 64 or more give zero.
fn shiftLeft64(a: vec2u, count: u32) -> vec2u {
  let n = count & 31u;
  let near = vec2u(a.x << n, (a.y << n) | ((a.x >> 1u) >> (31u - n)));
  return select(select(near, vec2u(0u, near.x), count >= 32u), vec2u(), count >= 64u);
}

fn shiftRight64(a: vec2u, count: u32) -> vec2u {
  let n = count & 31u;
  let near = vec2u((a.x >> n) | ((a.y << 1u) << (31u - n)), a.y >> n);
  return select(select(near, vec2u(near.y, 0u), count >= 32u), vec2u(), count >= 64u);
}

fn multiplyWide(a: u32, b: u32) -> vec2u {
  let low = (a & 0xffffu) * (b & 0xffffu);
  let cross = (a >> 16u) * (b & 0xffffu) + (low >> 16u);
  let middle = (a & 0xffffu) * (b >> 16u) + (cross & 0xffffu);
  return vec2u(a * b, (a >> 16u) * (b >> 16u) + (cross >> 16u) + (middle >> 16u));
}
