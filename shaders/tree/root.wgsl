// Look-ups through the top of a tree. Include it "as" a name; `Tree.bind(name)` supplies the buffer.
#include "tree/nodes.wgsl"

var<storage, read> $Root: Root;

fn $FindUpper(tile: vec3i) -> u32 {
  var upper = $Root.buckets[rootBucket(tile)];
  while (upper != NONE && any($Root.uppers[upper].tile != tile)) {
    upper = $Root.uppers[upper].next;
  }
  return upper;
}

fn $FindLower(cell: vec3i) -> u32 {
  let upper = $FindUpper(cell >> vec3u(9u));
  if (upper == NONE) { return NONE; }
  let slot = slotOf(cell >> vec3u(4u), 5u);
  return childIndex($Root.uppers[upper].children[slot >> 5u], slot);
}
