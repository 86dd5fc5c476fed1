#include "formats/volume/planes.wgsl"
#include "tree/nodes.wgsl"

var<storage, read_write> slots: array<u32>;

fn planeWord(plane: Plane, word: u32) -> u32 {
  if (word >= plane.y) { return 0u; }
  return slots[plane.x + word];
}

// The slots that have a row of their own.
fn listedIn(word: u32) -> u32 {
  return planeWord(planes.tiles, word) | planeWord(planes.others, word);
}

// The row of a slot of that word, or NONE.
fn listedRow(word: u32, slot: u32) -> u32 {
  return childIndex(ChildWord(listedIn(word), planes.firstRow + planeWord(planes.listed, word)), slot);
}
