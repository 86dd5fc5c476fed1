// The nodes of a Float, Vec3f or RGBA8 grid.
#include "formats/nvdb/nodes.wgsl"
#include "formats/nvdb/flood.wgsl"
#include "formats/nvdb/summary.wgsl"

override HAS_INSIDE: bool;

// The values where no voxel is active.
struct Inactive {
  outside: f32,
  inside: f32,
}

var<uniform> inactive: Inactive;
var<storage, read> summaries: array<Summary>;

fn leafFlags() -> u32 {
  return 0u;
}

fn nodeStats(isUpper: bool, node: u32, quad: u32) -> vec4u {
  return statsQuad(summaries[node + select(starts.firstLower, 0u, isUpper)], quad);
}

fn inactiveValue(level: u32, node: u32, slot: u32) -> u32 {
  return bitcast<u32>(select(inactive.outside, inactive.inside, HAS_INSIDE && slotIsInside(level, node, slot)));
}

fn tileValue(isUpper: bool, node: u32, slot: u32) -> vec4u {
  let value = inactiveValue(select(LOWER, UPPER, isUpper), node, slot);
  return vec4u(value, vec2u(select(0u, value, COMPONENTS == 3u)), 0u);
}

fn leafBody(leaf: u32, quad: u32) -> vec4u {
  // With their padding, the statistics take one quad for scalars and three for vectors.
  if (quad < COMPONENTS) { return statsQuad(summaries[starts.firstLeaf + leaf], quad); }
  let positions = 4u * (quad - COMPONENTS) + vec4u(0u, 1u, 2u, 3u);
  let slots = positions / COMPONENTS;
  let components = positions % COMPONENTS;
  // The voxels of a quad are always in one word of the mask.
  let word = gridVoxelWord(leaf, slots.x);
  let bits = vec4u(1u) << (slots & vec4u(31u));
  let isActive = (vec4u(word.x) & bits) != vec4u();
  var values = vec4u(bitcast<u32>(inactive.outside));
  if (any(isActive)) {
    // Loading for all four at once, active or not, waits for memory only once.
    let ranks = word.y + countOneBits(vec4u(word.x) & (bits - 1u));
    var found = vec4u(
      storedAt(ranks.x, components.x),
      storedAt(ranks.y, components.y),
      storedAt(ranks.z, components.z),
      storedAt(ranks.w, components.w),
    );
    if (field.encoding != AS_STORED) {
      for (var lane = 0u; lane < 4u; lane++) { found[lane] = decode(found[lane], components[lane]); }
    }
    values = select(values, found, isActive);
  }
  if (HAS_INSIDE) {
    for (var lane = 0u; lane < 4u; lane++) {
      if (!isActive[lane]) { values[lane] = inactiveValue(LEAF, leaf, slots[lane]); }
    }
  }
  return values;
}
