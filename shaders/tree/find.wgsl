// Finds leaves without binding them. Include it "as" a name; `Tree.bind(name)` supplies the buffers.
#include "tree/root.wgsl" as $

var<storage, read> $Lowers: array<Lower>;

fn $FindLeaf(cell: vec3i) -> u32 {
  let lower = $FindLower(cell);
  if (lower == NONE) { return NONE; }
  let slot = slotOf(cell, 4u);
  return childIndex($Lowers[lower].children[slot >> 5u], slot);
}
