// Counts points, or adds up the counts of voxels.
#include "tree/channels/samples.wgsl"
#include "tree/channels/saturating.wgsl" as totals

struct Column {
  components: u32,
  component: u32,
}

var<uniform> column: Column;

fn sampleAt(index: u32, voxel: u32) -> Sample {
  var count = 1u;
  if (!FROM_POINTS) { count = sampleWord(index); }
  return Sample(0u, vec4u(count & 0xffffu, count >> 16u, 0u, 0u));
}

fn addRun(voxel: u32, run: Sample, length: u32) {
  let high = run.amounts.y + (run.amounts.x >> 16u);
  totalsAdd(voxel * column.components + column.component, select((high << 16u) | (run.amounts.x & 0xffffu), NONE, high > 0xffffu));
}
