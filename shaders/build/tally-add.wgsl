#include "build/tally.wgsl"

var<storage, read_write> tally: array<atomic<u32>>;

fn tallyAdd(item: u32, items: u32, counts: vec2u) {
  for (var i = 0u; i < 2u; i++) {
    atomicAdd(&tally[item / TALLY_BLOCK * 2u + i], counts[i]);
    atomicStore(&tally[(tallyBlocks(items) + item) * 2u + i], counts[i]);
  }
}
