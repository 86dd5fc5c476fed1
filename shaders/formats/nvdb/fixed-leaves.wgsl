// Leaves that all have one size.
override LEAF_QUADS: u32;

fn leafStart(leaf: u32) -> u32 {
  return leaf * LEAF_QUADS;
}

fn leafHolding(quad: u32) -> u32 {
  return quad / LEAF_QUADS;
}
