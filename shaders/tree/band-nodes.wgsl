// What shaders/tree/closed-band.wgsl has once, however many bands a kernel reads.

// A level of the tree is named by the bits of a slot's coordinate in it.
const LEAF_LEVEL = 3u;
const LOWER_LEVEL = 4u;
const UPPER_LEVEL = 5u;

struct ClosedBand {
  background: f32,
  upperCount: u32,
}

// By the bits, because a GPU may take a tiny negative number for zero. -0 is not inside.
fn isInsideValue(value: f32) -> bool {
  return bitcast<u32>(value) > 0x80000000u;
}
