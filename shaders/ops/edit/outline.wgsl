// A polygon as a camera shows it. Its box is divided into CELLS^2 cells.
#include "gpu/uint64.wgsl"

const CELL_BITS = 12u;
const CELLS = 1u << CELL_BITS;

// Each is a linear function of a voxel: its factors for x, y and z and its constant, as 64-bit integers in `xy`.
struct Params {
  // The polygon's box runs from 0 to 1 in across / depth and up / depth.
  across: array<vec4u, 4>,
  up: array<vec4u, 4>,
  depth: array<vec4u, 4>,
  // Negative where the section plane hides a voxel.
  side: array<vec4u, 4>,
}

var<uniform> params: Params;
// CELLS + 1 offsets into this array, one for each row, then the columns at which the rows go in and out of the polygon.
var<storage, read> outline: array<u32>;

fn times(factor: vec4u, count: i32) -> vec2u {
  return multiplyWide(factor.x, u32(count)) + vec2u(0u, factor.y * u32(count));
}

fn evaluate(form: array<vec4u, 4>, voxel: vec3i) -> vec2u {
  return add64(add64(times(form[0], voxel.x), times(form[1], voxel.y)), add64(times(form[2], voxel.z), form[3].xy));
}

// Both of `across` and `up` are from 0 to `depth`, which is positive.
fn outlineCell(across: vec2u, up: vec2u, depth: vec2u) -> vec2u {
  let excess = u32(max(32 + i32(CELL_BITS) - i32(leadingZeros64(depth)), 0));
  let scaled = vec2u(shiftRight64(across, excess).x, shiftRight64(up, excess).x) << vec2u(CELL_BITS);
  return min(scaled / shiftRight64(depth, excess).x, vec2u(CELLS - 1u));
}

// How often a row goes in or out of the polygon up to this column. The cell is inside if that is odd.
fn crossingsUpTo(column: u32, row: u32) -> u32 {
  var i = outline[row];
  while (i < outline[row + 1u] && outline[i] <= column) { i++; }
  return i - outline[row];
}
