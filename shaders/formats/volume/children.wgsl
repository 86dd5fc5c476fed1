#include "formats/volume/planes.wgsl"
#include "tree/tree.wgsl" as whole

// A word of a node's child mask. A leaf's children are its active voxels.
fn childrenAt(place: WordPlace) -> u32 {
  switch (place.level) {
    case LEAF: { return wholeLeaves[place.node].slabs[place.word >> 1u][place.word & 1u]; }
    case LOWER: { return wholeLowers[place.node].children[place.word].x; }
    default: { return wholeRoot.uppers[place.node].children[place.word].x; }
  }
}

fn originAt(place: WordPlace) -> vec3i {
  switch (place.level) {
    case LEAF: { return wholeLeaves[place.node].origin; }
    case LOWER: { return wholeLowers[place.node].origin; }
    default: { return wholeRoot.uppers[place.node].tile << vec3u(12u); }
  }
}
