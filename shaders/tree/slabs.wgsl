// Bit patterns within a slab.
#include "tree/nodes.wgsl"

// Bits `first` to `last` of a row. Either may lie outside 0 to 7.
fn rowBits(first: i32, last: i32) -> u32 {
  return (0xffu << u32(clamp(first, 0, 8))) & (0xffu >> u32(clamp(7 - last, 0, 8)));
}

// The rectangle of a slab between two (y, z) corners, which may lie outside it.
fn slabRectangle(first: vec2i, last: vec2i) -> Slab {
  let rows = rowBits(first.x, last.x);
  // The product moves bit n of a nibble to bit 8 n.
  let rowStarts = (vec2u(rows & 15u, rows >> 4u) * 0x00204081u) & vec2u(0x01010101u);
  return rowStarts * rowBits(first.y, last.y);
}

fn slabRow(slab: Slab, y: u32) -> u32 {
  return (select(slab.x, slab.y, y >= 4u) >> ((y & 3u) * 8u)) & 0xffu;
}

fn slabWithRow(row: u32, y: u32) -> Slab {
  let word = row << ((y & 3u) * 8u);
  return select(Slab(word, 0u), Slab(0u, word), y >= 4u);
}
