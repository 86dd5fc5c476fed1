// For a reduction that ends in a channel and in its 64-bit originals.
#include "tree/channels/originals.wgsl"
#include "tree/channels/output.wgsl"

struct WideOutput {
  fallback: Float64,
}

var<uniform> wideOutput: WideOutput;
var<storage, read_write> exactResult: array<Float64>;

fn writeWideOutput(voxel: u32, value: Float64) {
  writeOutput(voxel, nearestFloat(value));
  exactResult[outputIndex(voxel)] = value;
}
