// The packed colour of a point that has none: a grey that no widening of 8 bits gives.
fn uncolored() -> vec3u {
  return vec3u(0xc8d3u, 0xc82fu, 0xc895u);
}

fn isUncolored(redAndGreen: u32, blue: u32) -> bool {
  return all(vec3u(redAndGreen & 0xffffu, redAndGreen >> 16u, blue & 0xffffu) == uncolored());
}
