// Cuts rectangles into triangles that use every corner on their sides, so that no edge ends in the middle of another.
// Chords run from one of the two ways round a rectangle to the other, so none lies along a side. A thread has a face.
#include "ops/to-mesh/face.wgsl"
#include "ops/to-mesh/frame.wgsl"

struct Params {
  count: u32,
  // The triangles to write.
  first: u32,
  end: u32,
}

// A place on the way from a rectangle's first corner to the opposite one.
struct Way {
  corner: Crossing,
  distance: u32,
  isAcrossFirst: bool,
}

var<uniform> params: Params;
var<storage, read> marked: array<Slab>;
var<storage, read> firstCorners: array<u32>;
var<storage, read> listed: array<Corner>;
var<storage, read> firstCopies: array<u32>;
var<storage, read_write> firstTriangles: array<u32>;
var<storage, read_write> output: array<u32>;

fn sizeOf(face: u32) -> vec2u {
  return vec2u(faces[face].width, faces[face].height);
}

fn startOf(face: u32, isAcrossFirst: bool) -> Way {
  let crossing = crossingOfFace(face);
  return Way(stepped(crossing, unitAlong(crossing.axis) - 1), 0u, isAcrossFirst);
}

// The next corner with a vertex. The rectangle's own corners have one.
fn advanced(start: Way, size: vec2u) -> Way {
  let along = unitAlong(start.corner.axis);
  let turn = select(size.y, size.x, start.isAcrossFirst);
  let step = select(along.yzx, along.zxy, (start.distance < turn) == start.isAcrossFirst);
  var way = start;
  var isFound = false;
  while (!isFound && way.distance < size.x + size.y) {
    way.corner = stepped(way.corner, step);
    way.distance++;
    isFound = bitAt(marked[slabOf(way.corner)], bitOf(way.corner));
  }
  return way;
}

// That of one of the rectangle's own faces at the corner: the one after it on each axis, unless the rectangle ends there.
fn vertexAt(way: Way, size: vec2u) -> u32 {
  let first = min(way.distance, select(size.y, size.x, way.isAcrossFirst));
  let place = select(vec2u(way.distance - first, first), vec2u(first, way.distance - first), way.isAcrossFirst);
  let edge = way.corner.axis * 4u + u32(place.x < size.x) + 2u * u32(place.y < size.y);
  let slab = slabOf(way.corner);
  let corner = firstCorners[slab] + popcount64(shiftLeft64(marked[slab], 64u - bitOf(way.corner)));
  return firstCopies[corner] + copyAt(listed[corner].copies, edge);
}

@compute @workgroup_size(GROUP)
fn countTriangles(@builtin(global_invocation_id) id: vec3u) {
  let face = threadIndex(id);
  if (face >= params.count) { return; }
  let size = sizeOf(face);
  var count = 0u;
  for (var side = 0u; side < 2u && size.y > 0u; side++) {
    var way = advanced(startOf(face, side == 0u), size);
    for (; way.distance < size.x + size.y; way = advanced(way, size)) { count++; }
  }
  firstTriangles[face] = count;
}

@compute @workgroup_size(GROUP)
fn writeTriangles(@builtin(global_invocation_id) id: vec3u) {
  let face = threadIndex(id);
  if (face >= params.count) { return; }
  let first = firstTriangles[face];
  let end = min(firstTriangles[face + 1u], params.end);
  if (max(first, params.first) >= end) { return; }
  let size = sizeOf(face);
  let isFlipped = (faces[face].code >> 11u != 0u) == (frame.isMirrored != 0u);
  // The vertex that each way has reached, and the place after it.
  var right = vertexAt(startOf(face, true), size);
  var nextRight = advanced(startOf(face, true), size);
  var nextLeft = advanced(startOf(face, false), size);
  var left = vertexAt(nextLeft, size);
  nextLeft = advanced(nextLeft, size);
  for (var triangle = first; triangle < end; triangle++) {
    let isLast = nextLeft.distance == size.x + size.y;
    let goesRight = triangle == first || isLast || (nextRight.distance <= nextLeft.distance && nextRight.distance < size.x + size.y);
    var way = nextLeft;
    if (goesRight) { way = nextRight; }
    let tip = vertexAt(way, size);
    let vertices = select(vec3u(right, tip, left), vec3u(right, left, tip), isFlipped);
    for (var n = 0u; n < 3u && triangle >= params.first; n++) { output[(triangle - params.first) * 3u + n] = vertices[n]; }
    way = advanced(way, size);
    if (goesRight) {
      right = tip;
      nextRight = way;
    } else {
      left = tip;
      nextLeft = way;
    }
  }
}
