// Keeps the voxels that stand for picked voxels of a frame. The including file defines `fn isPicked(vec3i) -> bool`.
#include "ops/edit/mapping.wgsl"
#include "tree/sets/filter.wgsl"

// A voxel that spans more of the frame's than this on an axis asks about evenly spread ones, both ends included.
const SAMPLES = 4;

struct Picking {
  // Whether a voxel needs all of its frame voxels picked, not just one.
  wholly: u32,
}

var<uniform> mapping: Mapping;
var<uniform> picking: Picking;

fn isKept(voxel: vec3i) -> bool {
  let wholly = picking.wholly != 0u;
  let box = frameBox(mapping, voxel);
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

fn keptVoxels(leaf: u32, x: u32) -> Slab {
  var keep = Slab();
  for (var side = 0u; side < 2u; side++) {
    var word = 0u;
    for (var bits = sourceLeaves[leaf].slabs[x][side]; bits != 0u; bits &= bits - 1u) {
      let bit = firstTrailingBit(bits);
      word |= u32(isKept(sourceLeaves[leaf].origin + childAt(x * 64u + side * 32u + bit, 3u))) << bit;
    }
    keep |= select(Slab(word, 0u), Slab(0u, word), side == 1u);
  }
  return keep;
}
