// Distances within a band count 2^-bits voxel, as finely as lets their squares fit 32 bits.
struct Band {
  width: u32,
  bits: u32,
}

var<uniform> band: Band;
