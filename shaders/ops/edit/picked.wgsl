// Keeps the voxels that stand for picked voxels of a frame. The including file defines `fn isPicked(vec3i) -> bool`.
// A tile must be picked all through or not at all, so that its middle voxel speaks for it.
#include "ops/edit/entries.wgsl"

// A voxel that spans more of the frame's than this on an axis asks about evenly spread ones, both ends included.
const SAMPLES = 4;

struct Picking {
  // Whether a voxel needs all of its frame voxels picked, not just one.
  wholly: u32,
}

var<uniform> picking: Picking;

fn isKept(lowest: vec3i) -> bool {
  let wholly = picking.wholly != 0u;
  let box = frameBox(mapping, lowest + i32((1u << entries.spanBits) / 2u));
  let extent = box.high - box.low;
  let last = min(extent, vec3i(SAMPLES - 1));
  for (var x = 0; x <= last.x; x++) {
    for (var y = 0; y <= last.y; y++) {
      for (var z = 0; z <= last.z; z++) {
        if (isPicked(box.low + vec3i(x, y, z) * extent / max(last, vec3i(1))) != wholly) { return !wholly; }
      }
    }
  }
  return wholly;
}
