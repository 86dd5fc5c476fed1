// Writes a field into its columns of a table that has one row a voxel. One thread for each word of a span of the table.
#include "gpu/dispatch.wgsl"
#include "tree/channels/field.wgsl"

struct Params {
  // Where the span begins in the table.
  firstRow: u32,
  firstColumn: u32,
  words: u32,
  destination: u32,
  rowWords: u32,
  fieldColumn: u32,
  components: u32,
}

var<uniform> params: Params;
var<storage, read_write> window: array<u32>;

@compute @workgroup_size(GROUP)
fn writeColumns(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  let position = params.firstColumn + index;
  let component = position % params.rowWords - params.fieldColumn;
  if (index >= params.words || component >= params.components) { return; }
  window[params.destination + index] = valueAt(params.firstRow + position / params.rowWords, component);
}
