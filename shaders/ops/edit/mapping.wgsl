// From the voxels of a grid to those of the frame that an edit was made in, in fixed point with 32 bits of fraction.
#include "gpu/uint64.wgsl"

struct Mapping {
  // No voxel before this one is asked about.
  first: vec3i,
  stepWhole: vec3u,
  stepFraction: vec3u,
  lowWhole: vec3i,
  lowFraction: vec3u,
  highWhole: vec3i,
  highFraction: vec3u,
}

// The first and last of the frame's voxels that a voxel stands for, along one axis.
fn frameSpan(map: Mapping, axis: u32, index: i32) -> vec2i {
  let steps = u32(index - map.first[axis]);
  let moved = multiplyWide(steps, map.stepFraction[axis]) + vec2u(0u, steps * map.stepWhole[axis]);
  let low = add64(moved, vec2u(map.lowFraction[axis], u32(map.lowWhole[axis])));
  let high = add64(moved, vec2u(map.highFraction[axis], u32(map.highWhole[axis])));
  return vec2i(i32(low.y), i32(high.y));
}

struct FrameBox {
  low: vec3i,
  high: vec3i,
}

fn frameBox(map: Mapping, voxel: vec3i) -> FrameBox {
  let x = frameSpan(map, 0u, voxel.x);
  let y = frameSpan(map, 1u, voxel.y);
  let z = frameSpan(map, 2u, voxel.z);
  return FrameBox(vec3i(x.x, y.x, z.x), vec3i(x.y, y.y, z.y));
}
