// Where the lines of voxel centres along z pass through triangles. Whether one does is exact. Ties go as if the mesh lay
// a little further along +x, +y and +z, as they do for points, so a line enters a closed surface as often as it leaves.
// The including file defines `fn recordCrossing(voxel: vec3i, enters: bool)`, for the first voxel above each crossing.
#include "ops/mesh/tile.wgsl"

fn isLeftOf(edge: vec2i, area: Int64) -> bool {
  return select(!isNegative64(area), select((edge.y > 0), (edge.x < 0), edge.y == 0), isZero64(area));
}

fn magnitude64(a: Int64) -> vec2u {
  return select(a, subtract64(vec2u(), a), isNegative64(a));
}

// The first layer of voxels above the weighted mean of three heights.
fn weightedLayer(heights: vec3i, a: vec2u, b: vec2u, c: vec2u) -> i32 {
  let excess = max(width64(a | b | c), 29u) - 29u;
  let weights = vec3i(narrow(a, excess), narrow(b, excess), narrow(c, excess));
  let sum = dotWide(weights, heights);
  let total = u32(weights.x + weights.y + weights.z);
  var low = min(heights.x, min(heights.y, heights.z)) / VOXEL;
  var high = max(heights.x, max(heights.y, heights.z)) / VOXEL + 1;
  while (low < high) {
    let middle = (low + high) / 2;
    if (less64(sum, multiplyWide(u32(middle * VOXEL), total))) { high = middle; } else { low = middle + 1; }
  }
  return low;
}

@compute @workgroup_size(GROUP)
fn findCrossings(@builtin(global_invocation_id) id: vec3u) {
  if (threadIndex(id) >= tiling.count) { return; }
  let tile = loadTile(threadIndex(id));
  let a = tile.triangle.a;
  let b = tile.triangle.b;
  let c = tile.triangle.c;
  if (isZero64(crossWide((b - a).xy, (c - a).xy))) { return; }
  for (var x = tile.low.x; x <= tile.high.x; x++) {
    for (var y = tile.low.y; y <= tile.high.y; y++) {
      let line = positionOf(vec3i(x, y, 0)).xy;
      let facingA = crossWide((c - b).xy, line - b.xy);
      let facingB = crossWide((a - c).xy, line - c.xy);
      let facingC = crossWide((b - a).xy, line - a.xy);
      let facesUp = isLeftOf((c - b).xy, facingA);
      if (isLeftOf((a - c).xy, facingB) != facesUp || isLeftOf((b - a).xy, facingC) != facesUp) { continue; }
      let layer = weightedLayer(vec3i(a.z, b.z, c.z), magnitude64(facingA), magnitude64(facingB), magnitude64(facingC));
      recordCrossing(vec3i(x, y, placed.base.z + layer), !facesUp);
    }
  }
}
