// The corners that a mesh of cubes has vertices at. The faces around one form fans, each a sheet of its own, so that
// sheets which only touch share no vertex.
#include "ops/to-mesh/face.wgsl"
#include "ops/to-mesh/frame.wgsl"

// Where an entry of `fanCases` has, above its fans, one more than the side of the cube that one fan passes twice.
const DOUBLED_SHIFT = 24u;
// For an edge that crosses no face.
const NO_COPY = 15u;

struct Params {
  count: u32,
  hasColors: u32,
  // The vertices to write.
  first: u32,
  end: u32,
}

var<uniform> params: Params;
// For each set of inside corners: its fans where inside voxels that share only an edge are apart, and where they join.
var<storage, read> fanCases: array<vec2u>;
var<storage, read_write> marked: array<Slab>;
var<storage, read_write> firstCorners: array<u32>;
var<storage, read_write> listed: array<Corner>;
var<storage, read_write> firstCopies: array<u32>;
var<storage, read_write> output: array<u32>;

fn checkered(a: Slab, b: Slab, c: Slab, d: Slab) -> Slab {
  return (a ^ b) & (a ^ c) & (b ^ d);
}

// Also marks both ends of every edge that four faces share, because the fans along it are told apart cube by cube.
@compute @workgroup_size(GROUP)
fn countCorners(@builtin(global_invocation_id) id: vec3u) {
  let slab = threadIndex(id);
  if (slab / 8u >= blocking.count) { return; }
  let c = cornersOf(slab);
  let acrossX = checkered(c[0], c[1], c[2], c[3]) | checkered(c[4], c[5], c[6], c[7]);
  let acrossY = checkered(c[0], c[1], c[4], c[5]) | checkered(c[2], c[3], c[6], c[7]);
  let acrossZ = checkered(c[0], c[2], c[4], c[6]) | checkered(c[1], c[3], c[5], c[7]);
  marked[slab] |= acrossX | acrossY | acrossZ;
  firstCorners[slab] = popcount64(marked[slab]);
}

@compute @workgroup_size(GROUP)
fn listCorners(@builtin(global_invocation_id) id: vec3u) {
  let slab = threadIndex(id);
  if (slab / 8u >= blocking.count) { return; }
  var corner = firstCorners[slab];
  for (var rest = marked[slab]; !isZero64(rest); rest = withoutLowest(rest)) {
    listed[corner] = Corner(slab, lowestOf(rest) << DOUBLED_SHIFT, vec2u());
    corner++;
  }
}

fn lowestVoxel(corner: Corner) -> vec3i {
  return childAt(corner.slab % 8u * 64u + (corner.fans >> DOUBLED_SHIFT), 3u);
}

fn insideAround(blockId: u32, lowest: vec3i) -> u32 {
  var inside = 0u;
  for (var n = 0u; n < 8u; n++) { inside |= u32(isInside(blockId, lowest + childAt(n, 1u))) << n; }
  return inside;
}

fn isCrossed(inside: u32, edge: u32) -> bool {
  let start = slotOf(edgeStart(edge), 1u);
  return (((inside >> start) ^ (inside >> (start + (4u >> (edge / 4u))))) & 1u) != 0u;
}

fn fanAt(fans: u32, edge: u32) -> u32 {
  return (fans >> (2u * edge)) & 3u;
}

fn colorAtEdge(corner: Corner, edge: u32) -> u32 {
  return faces[vertexOf(Crossing(corner.slab / 8u, lowestVoxel(corner) + edgeStart(edge), edge / 4u))].color;
}

// Where the fans at both ends of an edge pass it twice, it would have four triangles. Joining them the other way cuts
// each fan in two.
fn fansAt(blockId: u32, lowest: vec3i, inside: u32) -> u32 {
  let doubled = fanCases[inside].x >> DOUBLED_SHIFT;
  if (doubled == 0u) { return fanCases[inside].x; }
  let beyond = lowest + unitAlong((doubled - 1u) / 2u) * (i32((doubled - 1u) % 2u) * 2 - 1);
  return fanCases[inside][u32(fanCases[insideAround(blockId, beyond)].x >> DOUBLED_SHIFT != 0u)] & ((1u << DOUBLED_SHIFT) - 1u);
}

@compute @workgroup_size(GROUP)
fn countCopies(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index >= params.count) { return; }
  let corner = listed[index];
  let inside = insideAround(corner.slab / 8u, lowestVoxel(corner));
  let fans = fansAt(corner.slab / 8u, lowestVoxel(corner), inside);
  var keys: array<vec2u, 12>;
  var count = 0u;
  var copies = vec2u();
  for (var edge = 0u; edge < 12u; edge++) {
    var copy = NO_COPY;
    if (isCrossed(inside, edge)) {
      var key = vec2u(fanAt(fans, edge), 0u);
      if (params.hasColors != 0u) { key.y = colorAtEdge(corner, edge); }
      keys[count] = key;
      copy = 0u;
      while (any(keys[copy] != key)) { copy++; }
      count = max(count, copy + 1u);
    }
    copies |= shiftLeft64(vec2u(copy, 0u), 4u * edge);
  }
  listed[index] = Corner(corner.slab, corner.fans | fans, copies);
  firstCopies[index] = count;
}

// Every fan but the first moves a little towards its own faces, so that no reader merges their vertices.
fn positionOf(corner: Corner, fan: u32) -> vec3f {
  var pull = vec3i();
  for (var edge = 0u; edge < 12u && fan > 0u; edge++) {
    let isOwn = copyAt(corner.copies, edge) != NO_COPY && fanAt(corner.fans, edge) == fan;
    if (isOwn) { pull += 2 * edgeStart(edge) + unitAlong(edge / 4u) - 1; }
  }
  let voxel = blocks[corner.slab / 8u].origin + lowestVoxel(corner) - frame.base;
  return turned(frame.matrix, vec3f(voxel) + 0.5) + frame.translation + turned(frame.matrix, vec3f(sign(pull)) * frame.margin);
}

// The first edge whose face has this copy, or 12 if the corner has none such.
fn edgeOfCopy(corner: Corner, copy: u32) -> u32 {
  var edge = 0u;
  while (edge < 12u && copyAt(corner.copies, edge) != copy) { edge++; }
  return edge;
}

// The corner's copies that are to be written: the first, and the one after the last.
fn wantedCopies(index: u32) -> vec2u {
  if (index >= params.count) { return vec2u(); }
  return clamp(vec2u(firstCopies[index], firstCopies[index + 1u]), vec2u(params.first), vec2u(params.end));
}

@compute @workgroup_size(GROUP)
fn writePositions(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  let wanted = wantedCopies(index);
  for (var vertex = wanted.x; vertex < wanted.y; vertex++) {
    let corner = listed[index];
    let position = positionOf(corner, fanAt(corner.fans, edgeOfCopy(corner, vertex - firstCopies[index])));
    for (var axis = 0u; axis < 3u; axis++) { output[(vertex - params.first) * 3u + axis] = bitcast<u32>(position[axis]); }
  }
}

@compute @workgroup_size(GROUP)
fn writeColors(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  let wanted = wantedCopies(index);
  for (var vertex = wanted.x; vertex < wanted.y; vertex++) {
    output[vertex - params.first] = colorAtEdge(listed[index], edgeOfCopy(listed[index], vertex - firstCopies[index]));
  }
}
