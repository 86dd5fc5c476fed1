// Writes whole index or mask grids whose trees share their buffers, each with workgroups of its own.
#include "formats/nvdb/index.wgsl"

struct Params {
  imageCount: u32,
}

struct Image {
  firstNodes: vec3u,
  firstGroup: u32,
  // Where its upper nodes, lower nodes and leaves start, and its size. These and the rest count quads.
  starts: vec4u,
  destination: u32,
  // Where in `heads` the quads before its upper nodes are.
  head: u32,
}

var<uniform> params: Params;
var<storage, read> images: array<Image>;
var<storage, read> heads: array<vec4u>;

fn imageOf(group: u32) -> Image {
  var found = 0u;
  for (var step = 1u << firstLeadingBit(params.imageCount); step > 0u; step >>= 1u) {
    if (found + step < params.imageCount && images[found + step].firstGroup <= group) { found += step; }
  }
  return images[found];
}

@compute @workgroup_size(GROUP)
fn writeImages(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let image = imageOf(groupIndex(group));
  span = Span(0u, image.starts.w, image.destination, image.starts.x, image.starts.y, image.starts.z);
  firstNodes = image.firstNodes;
  let first = (groupIndex(group) - image.firstGroup) * GROUP * THREAD_QUADS;
  let end = min(first + GROUP * THREAD_QUADS, span.count);
  for (var index = first + lane; index < end; index += GROUP) {
    if (index < span.upperStart) { window[span.destination + index] = heads[image.head + index]; } else { writeQuad(index); }
  }
}
