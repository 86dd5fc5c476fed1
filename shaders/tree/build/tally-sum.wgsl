#include "gpu/dispatch.wgsl"
#include "tree/build/tally.wgsl"

var<storage, read> tally: array<vec2u>;
var<workgroup> tallySum: array<atomic<u32>, 2>;

// All threads of a workgroup must call this together, once.
fn tallyBefore(item: u32, items: u32, lane: u32) -> vec2u {
  let blockIndex = item / TALLY_BLOCK;
  var sum = vec2u();
  if (lane < 32u) {
    for (var i = lane; i < blockIndex; i += 32u) { sum += tally[items + i]; }
    for (var i = blockIndex * TALLY_BLOCK + lane; i < item; i += 32u) { sum += tally[i]; }
    atomicAdd(&tallySum[0], sum.x);
    atomicAdd(&tallySum[1], sum.y);
  }
  workgroupBarrier();
  return vec2u(atomicLoad(&tallySum[0]), atomicLoad(&tallySum[1]));
}
