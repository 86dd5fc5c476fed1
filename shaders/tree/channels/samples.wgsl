// Feeds samples, which are points or the voxels of another grid, into the voxels that hold them. The including file
// defines `fn sampleAt(index: u32, voxel: u32) -> Sample` and `fn addRun(voxel: u32, run: Sample, length: u32)`.
#include "gpu/dispatch.wgsl"
#include "tree/nodes.wgsl"

override FROM_POINTS: bool;

struct Samples {
  count: u32,
  // A sample's value is word `index * stride + offset`.
  stride: u32,
  offset: u32,
  colorScale: u32,
  isWeighted: u32,
  // Only these ranks take part. The including file sees them counted from the first.
  firstRank: u32,
  rankCount: u32,
}

// Consecutive samples with the same voxel and key become one, whose amounts are their sums.
struct Sample {
  key: u32,
  amounts: vec4u,
}

var<uniform> samples: Samples;
var<storage, read> ranks: array<u32>;
var<storage, read> values: array<u32>;
var<storage, read> weights: array<u32>;

// How many times the run that is being added counts in a mean: at most 2^24, and above 1 only for a run of one.
var<private> weight = 1u;

fn sampleWord(index: u32) -> u32 {
  return values[index * samples.stride + samples.offset];
}

fn sampleFloat64(index: u32) -> vec2u {
  return vec2u(sampleWord(index), values[index * samples.stride + samples.offset + 1u]);
}

@compute @workgroup_size(GROUP)
fn addSamples(@builtin(global_invocation_id) id: vec3u) {
  let first = threadIndex(id) * 4u;
  if (first >= samples.count) { return; }
  var voxel = NONE;
  var run: Sample;
  var length = 0u;
  for (var index = first; index < min(first + 4u, samples.count); index++) {
    let nextVoxel = ranks[index] - samples.firstRank;
    if (nextVoxel >= samples.rankCount) { continue; }
    let next = sampleAt(index, nextVoxel);
    if (samples.isWeighted != 0u) {
      weight = weights[index];
      if (weight > 0u) { addRun(nextVoxel, next, 1u); }
      continue;
    }
    if (nextVoxel == voxel && next.key == run.key) {
      run.amounts += next.amounts;
      length++;
      continue;
    }
    if (length > 0u) { addRun(voxel, run, length); }
    voxel = nextVoxel;
    run = next;
    length = 1u;
  }
  if (length > 0u) { addRun(voxel, run, length); }
}
