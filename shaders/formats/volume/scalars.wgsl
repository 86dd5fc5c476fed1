// What a component of a file's value is. On the GPU it takes two words if it has 64 bits, and otherwise one.
const F32 = 0u;
const F64 = 1u;
// Only the host tells it from F32.
const F16 = 2u;
const I32 = 3u;
const U32 = 4u;
const I64 = 5u;
const I16 = 6u;
const U8 = 7u;
const RGBA8 = 8u;
// Any word but zero is true. A mask's leaves hold no values.
const BOOL = 9u;
const MASK = 10u;

fn scalarWords(scalar: u32) -> u32 {
  return select(1u, 2u, scalar == F64 || scalar == I64);
}
