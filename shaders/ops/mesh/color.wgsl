// Colours each voxel from the corners and texture of its nearest triangle, in place of that triangle's number.
#include "gpu/dispatch.wgsl"
#include "ops/mesh/texture.wgsl"
#include "ops/mesh/triangle.wgsl"
#include "tree/tree.wgsl" as grid

override HAS_TEXTURES: bool;
// Of the weights of a triangle's corners.
const COLOR_BITS = 10u;
const PLACE_BITS = 15u;

struct Params {
  leafCount: u32,
  // For voxels that no triangle is near.
  fallback: u32,
  // The first and the end of the triangles that were added to close the mesh.
  added: vec2u,
}

var<uniform> params: Params;
var<storage, read> colors: array<u32>;
var<storage, read_write> owners: array<u32>;

// From 0 on the edge to 2^bits at the corner that faces it.
fn weightOf(corner: vec3i, edgeStart: vec3i, inward: vec3i, position: vec3i, bits: u32) -> u32 {
  let height = max(narrow(dotWide(inward, corner - edgeStart), UNIT_BITS + 1u), 1);
  let reached = clamp(narrow(dotWide(inward, position - edgeStart), UNIT_BITS + 1u), 0, height);
  let excess = u32(max(firstLeadingBit(height) + i32(bits) - 30, 0));
  return (u32(reached >> excess) << bits) / u32(height >> excess);
}

// Of the corners at a position, and their sum.
fn weightsAt(triangle: Triangle, frame: Frame, position: vec3i, bits: u32) -> vec4u {
  var weights = vec3u(
    weightOf(triangle.a, triangle.b, crossOfUnits(frame.normal, frame.bc), position, bits),
    weightOf(triangle.b, triangle.c, crossOfUnits(frame.normal, frame.ca), position, bits),
    weightOf(triangle.c, triangle.a, crossOfUnits(frame.normal, frame.ab), position, bits),
  );
  if (all(weights == vec3u())) { weights = vec3u(1u); }
  return vec4u(weights, weights.x + weights.y + weights.z);
}

fn bytesOf(color: u32) -> vec4u {
  return (vec4u(color) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u);
}

fn blended(a: u32, b: u32, c: u32, weights: vec4u) -> vec4u {
  return (bytesOf(a) * weights.x + bytesOf(b) * weights.y + bytesOf(c) * weights.z + weights.w / 2u) / weights.w;
}

fn texelOf(vertex: u32) -> u32 {
  return texelAt(textureOf(vertex), placeOf(vertex));
}

// The mean of the texels nearest to the middles of the voxel's eighths.
fn meanTexel(triangle: Triangle, frame: Frame, position: vec3i) -> vec4u {
  let start = placeOf(triangle.corners.x);
  let second = placeOf(triangle.corners.y) - start;
  let third = placeOf(triangle.corners.z) - start;
  var sum = vec4u(4u);
  for (var eighth = 0u; eighth < 8u; eighth++) {
    let weights = weightsAt(triangle, frame, position + childAt(eighth, 1u) * (VOXEL / 2) - VOXEL / 4, PLACE_BITS);
    let shares = vec2i((weights.yz << vec2u(PLACE_BITS)) / weights.w);
    let across = multiplyFixed(second.x, shares.x, PLACE_BITS) + multiplyFixed(third.x, shares.y, PLACE_BITS);
    let down = multiplyFixed(second.y, shares.x, PLACE_BITS) + multiplyFixed(third.y, shares.y, PLACE_BITS);
    // On a triangle's very edge, a place could wrap round to the far side of the picture.
    let low = min(vec2i(), min(second, third));
    let within = clamp(vec2i(across, down), low, max(max(vec2i(), max(second, third)) - 1, low));
    sum += bytesOf(texelAt(textureOf(triangle.corners.x), start + within));
  }
  return sum / 8u;
}

fn colorAt(index: u32, position: vec3i) -> u32 {
  let triangle = loadTriangle(index);
  let frame = frameOf(triangle);
  let corners = triangle.corners;
  let weights = weightsAt(triangle, frame, position, COLOR_BITS);
  var color = blended(colors[corners.x], colors[corners.y], colors[corners.z], weights);
  if (HAS_TEXTURES) {
    // The corners of a triangle that closes a hole may lie anywhere in their pictures.
    var texel = blended(texelOf(corners.x), texelOf(corners.y), texelOf(corners.z), weights);
    if (index < params.added.x || index >= params.added.y) { texel = meanTexel(triangle, frame, position); }
    color = (color * texel + 127u) / 255u;
  }
  return dot(color, vec4u(1u, 1u << 8u, 1u << 16u, 1u << 24u));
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
  owners[rank] = colorAt(owners[rank] - 1u, positionOf(gridLeaves[leaf].origin + childAt(slot, 3u)));
}
