// One thread for each word of the nodes' masks.
#include "gpu/dispatch.wgsl"
#include "formats/nvdb/flood.wgsl"
#include "formats/volume/children.wgsl"
#include "formats/volume/node-at.wgsl"
#include "formats/volume/slots.wgsl"

struct Flooding {
  // False for a level set that is inside out.
  enclosesNegative: u32,
}

struct Copying {
  words: u32,
}

var<uniform> flooding: Flooding;
var<uniform> copying: Copying;
var<storage, read_write> masks: array<u32>;

@compute @workgroup_size(GROUP)
fn countListed(@builtin(global_invocation_id) id: vec3u) {
  let word = threadIndex(id);
  if (word < planes.listed.y) { slots[planes.listed.x + word] = countOneBits(listedIn(word)); }
}

@compute @workgroup_size(GROUP)
fn copyChildren(@builtin(global_invocation_id) id: vec3u) {
  let word = threadIndex(id);
  if (word < copying.words) { masks[word] = childrenAt(placeOf(word)); }
}

// Marks as inside whatever the band in `grid` encloses.
@compute @workgroup_size(GROUP)
fn floodInside(@builtin(global_invocation_id) id: vec3u) {
  let word = threadIndex(id);
  if (word >= planes.inside.y) { return; }
  let place = placeOf(word);
  let origin = originAt(place);
  // A node that only holds tiles is not in the band's tree, and lies in one slot of a node that is.
  var level = place.level;
  var node = nodeAt(level, origin);
  while (node == NONE && level < UPPER) {
    level++;
    node = nodeAt(level, origin);
  }
  if (node == NONE) { return; }

  // Empty slots that follow each other along z are on one side.
  let empty = ~(childrenAt(place) | listedIn(word));
  let rowStarts = select(select(1u, 0x00010001u, place.level == LOWER), 0x01010101u, place.level == LEAF);
  var inside = 0u;
  for (var runs = empty & (~(empty << 1u) | rowStarts); runs != 0u; runs &= runs - 1u) {
    let bit = firstTrailingBit(runs);
    let slot = select(slotAt(level, origin), 32u * place.word + bit, level == place.level);
    let onward = ~0u << bit;
    let isEnclosed = slotIsInside(level, node, slot) == (flooding.enclosesNegative != 0u);
    inside = select(inside & ~onward, inside | onward, isEnclosed);
  }
  slots[planes.inside.x + word] = inside & empty;
}
