// A level of nodes is named by the bits of a slot's coordinate in it.
const LEAF = 3u;
const LOWER = 4u;
const UPPER = 5u;

// A slot is 2^shift voxels wide.
fn slotShift(level: u32) -> u32 {
  return select(select(7u, 3u, level == LOWER), 0u, level == LEAF);
}

fn maskWords(level: u32) -> u32 {
  return 1u << (3u * level - 5u);
}
