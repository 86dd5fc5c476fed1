// Finds a thread's tile. `Tiling.run` supplies the resources.
#include "ops/mesh/footprint.wgsl"

struct Tiling {
  count: u32,
}

// A box of voxels near a triangle. The boxes of one triangle do not overlap.
struct Tile {
  index: u32,
  triangle: Triangle,
  low: vec3i,
  high: vec3i,
}

var<uniform> tiling: Tiling;
// For each triangle, and then the total.
var<storage, read> firstTiles: array<u32>;

fn inAxisOrder(a: vec3i, axes: vec3u) -> vec3i {
  let axis = vec3u(0u, 1u, 2u);
  return select(select(a.zzz, a.yyy, axis == axes.yyy), a.xxx, axis == axes.xxx);
}

fn triangleOfTile(tile: u32) -> u32 {
  var low = 0u;
  var high = cover.triangleCount;
  while (high - low > 1u) {
    let middle = (low + high) / 2u;
    if (firstTiles[middle] <= tile) { low = middle; } else { high = middle; }
  }
  return low;
}

// The voxels along the line of sight that are within reach of the triangle's plane, anywhere in a rectangle.
fn depthRange(footprint: Footprint, low: vec2i, high: vec2i) -> vec2i {
  if (cover.alongZ != 0u) { return vec2i(footprint.low.z); }
  let slopes = footprint.normal.xy / -footprint.normal.z;
  let centre = footprint.corner.z + dot(slopes, vec2f(low + high) * 0.5 - footprint.corner.xy);
  let spread = dot(abs(slopes), vec2f(high - low) * 0.5) + f32(cover.reach) / f32(VOXEL) / abs(footprint.normal.z) + 1.5;
  return vec2i(max(i32(ceil(centre - spread)), footprint.low.z), min(i32(floor(centre + spread)), footprint.high.z));
}

fn loadTile(number: u32) -> Tile {
  let index = triangleOfTile(number);
  let triangle = loadTriangle(cover.firstTriangle + index);
  let footprint = footprintOf(triangle);
  let perStrip = (firstTiles[index + 1u] - firstTiles[index]) / footprint.strips;
  let within = number - firstTiles[index];

  let along = footprint.low.x + i32(within / perStrip) * TILE;
  let start = footprint.corner.y + footprint.slope * (f32(along) - footprint.corner.x) + footprint.start;
  let low = vec2i(along, max(i32(floor(start)), footprint.low.y) + i32(within % perStrip) * TILE);
  let high = min(low + TILE - 1, footprint.high.xy);
  let depth = depthRange(footprint, low, high);
  return Tile(
    cover.firstTriangle + index,
    triangle,
    placed.base + inAxisOrder(vec3i(low, depth.x), footprint.axes),
    placed.base + inAxisOrder(vec3i(high, depth.y), footprint.axes),
  );
}

fn isEmpty(tile: Tile) -> bool {
  return any(tile.high < tile.low);
}
