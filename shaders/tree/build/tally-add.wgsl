#include "tree/build/tally.wgsl"

var<storage, read_write> tally: array<atomic<u32>>;

fn tallyAdd(item: u32, items: u32, counts: vec2u) {
  for (var i = 0u; i < 2u; i++) {
    atomicStore(&tally[item * 2u + i], counts[i]);
    atomicAdd(&tally[(items + item / TALLY_BLOCK) * 2u + i], counts[i]);
  }
}
