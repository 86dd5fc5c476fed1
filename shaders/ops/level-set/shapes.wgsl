// The distance to a union of simple shapes. Each is given by two points, as a voxel and a fixed-point offset from it.
#include "ops/level-set/distance.wgsl"

// A sphere or a cube that moves from the first point to the second.
const SWEPT_SPHERE = 0u;
const SWEPT_CUBE = 1u;
// From corner to corner.
const BOX = 2u;
// Around z through the first point. `size` is half the height, or the radius of the tube.
const CYLINDER = 3u;
const TORUS = 4u;
// How many voxels from its points a shape may reach.
const SHAPE_RANGE = 16384;

struct Shape {
  firstVoxel: vec3i,
  kind: u32,
  firstOffset: vec3i,
  radius: i32,
  secondVoxel: vec3i,
  size: i32,
  secondOffset: vec3i,
  length: i32,
  // A unit vector from the first point to the second, with UNIT_BITS.
  direction: vec3i,
  // The voxels that hold it.
  boxMin: vec3i,
  boxMax: vec3i,
}

struct ShapeList {
  count: u32,
  // Shapes further off than this many voxels count as FAR.
  reach: i32,
  // Inside and outside change places.
  swaps: u32,
}

var<uniform> shapeList: ShapeList;
var<storage, read> shapes: array<Shape>;

fn fromPoint(voxel: vec3i, pointVoxel: vec3i, offset: vec3i) -> vec3i {
  return clamp(voxel - pointVoxel, vec3i(-2 * SHAPE_RANGE), vec3i(2 * SHAPE_RANGE - 1)) * ONE - offset;
}

// From how far a point lies past each pair of faces.
fn boxDistance(past: vec3i) -> i32 {
  let most = max(max(past.x, past.y), past.z);
  if (most <= 0) { return most; }
  return lengthOf(max(past, vec3i()));
}

fn movedAlong(shape: Shape, distance: i32) -> vec3i {
  let way = shape.direction;
  return vec3i(multiplyFixed(way.x, distance, UNIT_BITS), multiplyFixed(way.y, distance, UNIT_BITS), multiplyFixed(way.z, distance, UNIT_BITS));
}

// The distance to the cube is convex along its path, so thirds of the path can be ruled out.
fn sweptCubeDistance(shape: Shape, position: vec3i) -> i32 {
  var low = 0;
  var high = shape.length;
  var early = 0;
  loop {
    let third = (high - low) / 3;
    early = boxDistance(abs(position - movedAlong(shape, low + third)) - shape.radius);
    if (third < ONE / 256) { break; }
    if (early < boxDistance(abs(position - movedAlong(shape, high - third)) - shape.radius)) { high -= third; } else { low += third; }
  }
  return early;
}

fn shapeDistance(shape: Shape, voxel: vec3i) -> i32 {
  let position = fromPoint(voxel, shape.firstVoxel, shape.firstOffset);
  if (shape.kind == SWEPT_CUBE) { return sweptCubeDistance(shape, position); }
  if (shape.kind == BOX) { return boxDistance(max(-position, fromPoint(voxel, shape.secondVoxel, shape.secondOffset))); }
  if (shape.kind == SWEPT_SPHERE) {
    let along = clamp(narrow(dotWide(position, shape.direction), UNIT_BITS), 0, shape.length);
    return lengthOf(position - movedAlong(shape, along)) - shape.radius;
  }
  let outward = lengthOf(vec3i(position.xy, 0)) - shape.radius;
  if (shape.kind == TORUS) { return lengthOf(vec3i(outward, position.z, 0)) - shape.size; }
  return boxDistance(vec3i(outward, abs(position.z) - shape.size, -0x40000000));
}

fn isNearShape(index: u32, low: vec3i, high: vec3i, reach: i32) -> bool {
  return all(high >= shapes[index].boxMin - reach) && all(low <= shapes[index].boxMax + reach);
}

// It is true up to `reach` voxels outside. Inside, where shapes overlap, it may be too small.
fn distanceToShapes(voxel: vec3i, reach: i32) -> i32 {
  var least = 0x40000000;
  for (var index = 0u; index < shapeList.count; index++) {
    if (isNearShape(index, voxel, voxel, reach)) { least = min(least, shapeDistance(shapes[index], voxel)); }
  }
  return select(least, ~least, shapeList.swaps != 0u);
}

// For the 8 voxels along z from this one, and up to FAR.
fn rowToShapes(first: vec3i) -> array<i32, 8> {
  var row = array(FAR, FAR, FAR, FAR, FAR, FAR, FAR, FAR);
  for (var index = 0u; index < shapeList.count; index++) {
    if (!isNearShape(index, first, first + vec3i(0, 0, 7), shapeList.reach)) { continue; }
    let shape = shapes[index];
    for (var z = 0; z < 8; z++) { row[z] = min(row[z], max(shapeDistance(shape, first + vec3i(0, 0, z)), ~FAR)); }
  }
  if (shapeList.swaps != 0u) {
    for (var z = 0; z < 8; z++) { row[z] = ~row[z]; }
  }
  return row;
}
