// The way from a voxel to its nearest source voxel, ten bits an axis.

fn packOffset(offset: vec3i) -> u32 {
  return dot(vec3u(offset + 512), vec3u(1u << 20u, 1u << 10u, 1u));
}

fn unpackOffset(bits: u32) -> vec3i {
  return vec3i((vec3u(bits) >> vec3u(20u, 10u, 0u)) & vec3u(1023u)) - 512;
}
