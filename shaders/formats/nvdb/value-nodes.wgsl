// The nodes of a grid whose leaves hold their 512 values as they are, or one bit for each, or none.
#include "formats/nvdb/fixed-leaves.wgsl"
#include "formats/nvdb/value-branches.wgsl"

fn leafFlags(leaf: u32) -> u32 {
  return boxFlag(leaf);
}

// A quad of values that have fewer than 32 bits each.
fn packedQuad(leaf: u32, quad: u32, bits: u32) -> vec4u {
  var words = vec4u();
  for (var at = 0u; at < 128u; at += bits) {
    words[at >> 5u] |= narrowed(voxelWord(leaf, (128u * quad + at) / bits)) << (at & 31u);
  }
  return words;
}

fn valueQuad(leaf: u32, quad: u32) -> vec4u {
  let positions = 4u * quad + vec4u(0u, 1u, 2u, 3u);
  let voxels = positions / valueWords();
  let parts = positions % valueWords();
  // The voxels of a quad are always in one word of the mask.
  let word = gridVoxelWord(leaf, voxels.x);
  let bits = vec4u(1u) << (voxels & vec4u(31u));
  let isActive = (vec4u(word.x) & bits) != vec4u();
  var values = vec4u();
  if (any(isActive)) {
    // Loading for all four at once, active or not, waits for memory only once.
    let ranks = word.y + countOneBits(vec4u(word.x) & (bits - 1u));
    values = vec4u(storedAt(ranks.x, parts.x), storedAt(ranks.y, parts.y), storedAt(ranks.z, parts.z), storedAt(ranks.w, parts.w));
    if (field.encoding != AS_STORED) {
      for (var lane = 0u; lane < 4u; lane++) { values[lane] = decode(values[lane], parts[lane]); }
    }
  }
  if (!HAS_PLANES && valueWords() == 1u) { return select(vec4u(fills.background[0].x), values, isActive); }
  for (var lane = 0u; lane < 4u; lane++) {
    if (!isActive[lane]) { values[lane] = slotWord(LEAF, leaf, voxels[lane], parts[lane]); }
  }
  return values;
}

fn leafBody(leaf: u32, quad: u32) -> vec4u {
  if (SCALAR == MASK || (SCALAR == BOOL && quad >= 4u)) { return vec4u(); }
  if (SCALAR == BOOL) { return packedQuad(leaf, quad, 1u); }
  let statsQuads = LEAF_QUADS - LEAF_HEAD_QUADS - 4u * scalarBits() * valueWords();
  if (quad < statsQuads) { return statsQuad(summaries[starts.firstLeaf + leaf], false, quad); }
  if (scalarBits() < 32u) { return packedQuad(leaf, quad - statsQuads, scalarBits()); }
  return valueQuad(leaf, quad - statsQuads);
}
