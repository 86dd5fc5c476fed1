// Merges faces of one direction and colour into runs, and equal runs side by side into rectangles. A thread has a face.
#include "ops/to-mesh/face.wgsl"
#include "ops/to-mesh/frame.wgsl"

// Rectangles end this often, counted from half as far before the frame's base, which bounds every loop along them.
const LONGEST = 16384;

struct Params {
  count: u32,
}

var<uniform> params: Params;
// The corners of rectangles, as the two words of each slab.
var<storage, read_write> marked: array<atomic<u32>>;

// Whether no rectangle may reach this face from the one before it.
fn startsAnew(crossing: Crossing, along: vec3i) -> bool {
  return ((dot(blocks[crossing.blockId].origin + crossing.voxel - frame.base, along) + LONGEST / 2) & (LONGEST - 1)) == 0;
}

// The face there, if it has the direction and colour of this one. Otherwise NONE.
fn likeFace(face: u32, crossing: Crossing) -> u32 {
  if (!bitAt(edges[slabOf(crossing)][crossing.axis], bitOf(crossing))) { return NONE; }
  let other = vertexOf(crossing);
  let isLike = faces[other].code >> 9u == faces[face].code >> 9u && faces[other].color == faces[face].color;
  return select(NONE, other, isLike);
}

fn continues(face: u32, crossing: Crossing, isRun: bool) -> bool {
  let other = likeFace(face, crossing);
  return other != NONE && (isRun || faces[other].width == faces[face].width);
}

// How many faces or runs follow one another from this one on, or zero if it is not the first.
fn lengthFrom(face: u32, along: vec3i, isRun: bool) -> u32 {
  var crossing = crossingOfFace(face);
  if (!startsAnew(crossing, along) && continues(face, stepped(crossing, -along), isRun)) { return 0u; }
  var length = 1u;
  crossing = stepped(crossing, along);
  while (!startsAnew(crossing, along) && continues(face, crossing, isRun)) {
    crossing = stepped(crossing, along);
    length++;
  }
  return length;
}

fn walked(start: Crossing, along: vec3i, length: u32) -> Crossing {
  var crossing = start;
  for (var done = 0u; done < length; done += 8u) { crossing = stepped(crossing, along * i32(min(length - done, 8u))); }
  return crossing;
}

fn markCorner(corner: Crossing) {
  atomicOr(&marked[slabOf(corner) * 2u + bitOf(corner) / 32u], 1u << (bitOf(corner) % 32u));
}

@compute @workgroup_size(GROUP)
fn measureRuns(@builtin(global_invocation_id) id: vec3u) {
  let face = threadIndex(id);
  if (face < params.count) { faces[face].width = lengthFrom(face, unitAlong(crossingOfFace(face).axis).zxy, true); }
}

@compute @workgroup_size(GROUP)
fn measureRectangles(@builtin(global_invocation_id) id: vec3u) {
  let face = threadIndex(id);
  if (face >= params.count || faces[face].width == 0u) { return; }
  let crossing = crossingOfFace(face);
  let along = unitAlong(crossing.axis);
  let height = lengthFrom(face, along.yzx, false);
  faces[face].height = height;
  if (height == 0u) { return; }
  var corner = stepped(crossing, along - 1);
  for (var side = 0u; side < 4u; side++) {
    markCorner(corner);
    let way = select(along.zxy, along.yzx, side == 1u) * select(1, -1, side == 2u);
    corner = walked(corner, way, select(select(faces[face].width, height, side == 1u), 0u, side == 3u));
  }
}
