struct Units {
  // From a level set's values to fixed point.
  scale: f32,
  // The half-width of its band.
  width: i32,
}
