// One component of the channel that a reduction ends in.

struct Output {
  firstRank: u32,
  rankCount: u32,
  components: u32,
  component: u32,
  // For a voxel without samples.
  fallback: u32,
}

var<uniform> output: Output;
var<storage, read_write> result: array<u32>;

fn outputIndex(voxel: u32) -> u32 {
  return (output.firstRank + voxel) * output.components + output.component;
}

fn writeOutput(voxel: u32, value: u32) {
  result[outputIndex(voxel)] = value;
}
