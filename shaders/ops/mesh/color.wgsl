// Colours each voxel from the corners of its nearest triangle, in place of that triangle's number.
#include "gpu/dispatch.wgsl"
#include "ops/mesh/triangle.wgsl"
#include "tree/tree.wgsl" as grid

struct Params {
  leafCount: u32,
  // For voxels that no triangle is near.
  fallback: u32,
}

var<uniform> params: Params;
var<storage, read> colors: array<u32>;
var<storage, read_write> owners: array<u32>;

// From 0 on the edge to 1024 at the corner that faces it.
fn weightOf(corner: vec3i, edgeStart: vec3i, inward: vec3i, position: vec3i) -> u32 {
  let height = max(narrow(dotWide(inward, corner - edgeStart), UNIT_BITS + 1u), 1);
  let reached = clamp(narrow(dotWide(inward, position - edgeStart), UNIT_BITS + 1u), 0, height);
  let excess = u32(max(firstLeadingBit(height) - 20, 0));
  return u32(reached >> excess) * 1024u / u32(height >> excess);
}

fn channelsOf(vertex: u32) -> vec4u {
  return (vec4u(colors[vertex]) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u);
}

fn colorAt(triangle: Triangle, position: vec3i) -> u32 {
  let frame = frameOf(triangle);
  var weights = vec3u(
    weightOf(triangle.a, triangle.b, crossOfUnits(frame.normal, frame.bc), position),
    weightOf(triangle.b, triangle.c, crossOfUnits(frame.normal, frame.ca), position),
    weightOf(triangle.c, triangle.a, crossOfUnits(frame.normal, frame.ab), position),
  );
  if (all(weights == vec3u())) { weights = vec3u(1u); }
  let total = weights.x + weights.y + weights.z;
  let corners = triangle.corners;
  let sum = channelsOf(corners.x) * weights.x + channelsOf(corners.y) * weights.y + channelsOf(corners.z) * weights.z;
  return dot((sum + total / 2u) / total, vec4u(1u, 1u << 8u, 1u << 16u, 1u << 24u));
}

// Half a leaf to a workgroup.
@compute @workgroup_size(GROUP)
fn writeColors(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let leaf = groupIndex(group) / 2u;
  let slot = groupIndex(group) % 2u * GROUP + lane;
  if (leaf >= params.leafCount) { return; }
  let rank = gridRankInLeaf(leaf, slot);
  if (rank == NONE) { return; }
  if (owners[rank] == 0u) {
    owners[rank] = params.fallback;
    return;
  }
  owners[rank] = colorAt(loadTriangle(owners[rank] - 1u), positionOf(gridLeaves[leaf].origin + childAt(slot, 3u)));
}
