// Depths as integers that grow towards the eye and are never zero, so that atomicMax on cleared memory finds the nearest.

fn nearnessOf(depth: f32) -> u32 {
  let bits = bitcast<u32>(depth);
  return select(bits ^ 0x7fffffffu, bits, bits >= 0x80000000u);
}

fn depthOf(nearness: u32) -> f32 {
  return bitcast<f32>(select(nearness ^ 0x7fffffffu, nearness, nearness >= 0x80000000u));
}
