// The voxels that a triangle touches, by the separating axis theorem. The tile's box settles the three axes of the grid.
#include "ops/mesh/mark-tile.wgsl"

// More than the ramps' rounding, so that no touched voxel is missed.
const TOLERANCE = 128i;

var<private> plane: Ramp;
var<private> insideAb: ThreeRamps;
var<private> insideBc: ThreeRamps;
var<private> insideCa: ThreeRamps;

fn planeReach(height: Ramp) -> i32 {
  return absoluteSum(height.xyz) / 2 + TOLERANCE;
}

// Seen along each axis, how far a voxel's furthest corner lies on the inner side of an edge.
fn insideEdge(start: vec3i, edge: vec3i, normal: vec3i, tile: Tile) -> ThreeRamps {
  let facing = select(vec3i(1), vec3i(-1), normal < vec3i());
  var ramps = threeRamps(
    rampFrom(start, vec3i(0, -edge.z, edge.y) * facing.x, tile),
    rampFrom(start, vec3i(edge.z, 0, -edge.x) * facing.y, tile),
    rampFrom(start, vec3i(-edge.y, edge.x, 0) * facing.z, tile),
  );
  ramps.start += (abs(ramps.x) + abs(ramps.y) + abs(ramps.z)) / 2 + TOLERANCE;
  return ramps;
}

fn prepare(tile: Tile) -> Ramp {
  let frame = frameOf(tile.triangle);
  plane = rampFrom(tile.triangle.a, frame.normal, tile);
  insideAb = insideEdge(tile.triangle.a, frame.ab, frame.normal, tile);
  insideBc = insideEdge(tile.triangle.b, frame.bc, frame.normal, tile);
  insideCa = insideEdge(tile.triangle.c, frame.ca, frame.normal, tile);
  return plane;
}

fn covers(offset: vec3i) -> bool {
  let signs = rampsAt(insideAb, offset) | rampsAt(insideBc, offset) | rampsAt(insideCa, offset);
  return (signs.x | signs.y | signs.z | (planeReach(plane) - abs(rampAt(plane, offset)))) >= 0;
}

fn prepareBoxes(tile: Tile) -> Ramp {
  return prepare(tile);
}

fn greatestIn(ramps: ThreeRamps, low: vec3i, high: vec3i) -> vec3i {
  let along = max(ramps.x * low.x, ramps.x * high.x) + max(ramps.y * low.y, ramps.y * high.y);
  return ramps.start + along + max(ramps.z * low.z, ramps.z * high.z);
}

fn mayCover(low: vec3i, high: vec3i) -> bool {
  let signs = greatestIn(insideAb, low, high) | greatestIn(insideBc, low, high) | greatestIn(insideCa, low, high);
  return (signs.x | signs.y | signs.z) >= 0;
}
