// A union of boxes of offsets, each within 8 voxels, so that a leaf reaches only its 26 neighbours.

struct Stencil {
  boxMin: array<vec4i, 3>,
  boxMax: array<vec4i, 3>,
  boxCount: u32,
  leafCount: u32,
}

var<uniform> stencil: Stencil;

fn neighbourOffset(n: u32) -> vec3i {
  return vec3i(vec3u(n / 9u, n / 3u % 3u, n % 3u)) - 1;
}

fn neighbourNumber(offset: vec3i) -> u32 {
  return u32(dot(offset + 1, vec3i(9, 3, 1)));
}
