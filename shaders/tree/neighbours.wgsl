// The 27 nodes around and at a node, numbered in file order.

fn neighbourOffset(n: u32) -> vec3i {
  return vec3i(vec3u(n / 9u, n / 3u % 3u, n % 3u)) - 1;
}

fn neighbourNumber(offset: vec3i) -> u32 {
  return u32(dot(offset + 1, vec3i(9, 3, 1)));
}
