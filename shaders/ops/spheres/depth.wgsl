// A voxel's depth is how many voxels it lies inside the outer edge of the band, and a little more so that none is zero.
// The bits of positive floats are in their order, so the greatest can be found with integer atomics.
const DEEPER_THAN_BAND = 0x7f000000u;

fn depthBits(signedDistance: f32, band: f32) -> u32 {
  return bitcast<u32>(max(band + 1.0 - signedDistance, 0.0));
}

fn distanceOfDepth(bits: u32, band: f32) -> f32 {
  return band + 1.0 - bitcast<f32>(bits);
}
