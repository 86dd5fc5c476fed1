// Finds the edges that the surface crosses, and counts each slab's vertices and triangles.
#include "ops/to-mesh/cubes.wgsl"

// Triangles are also counted in these units, rounding down, to tell when their exact sum has overflowed.
const ROUGH_UNIT = 64u;

var<storage, read_write> edges: array<Edges>;
var<storage, read_write> firstVertices: array<u32>;
var<storage, read_write> firstTriangles: array<u32>;
var<storage, read_write> roughCount: atomic<u32>;

@compute @workgroup_size(GROUP)
fn countSlabs(@builtin(global_invocation_id) id: vec3u) {
  let slab = threadIndex(id);
  if (slab / 8u >= blocking.count) { return; }
  let corners = cornersOf(slab);
  let crossed = Edges(corners[0] ^ corners[4], corners[0] ^ corners[2], corners[0] ^ corners[1]);
  var triangles = 0u;
  for (var rest = cutCubes(corners); !isZero64(rest); rest = withoutLowest(rest)) {
    triangles += triangleCountOf(caseOf(corners, lowestOf(rest)));
  }
  edges[slab] = crossed;
  firstVertices[slab] = popcount64(crossed[0]) + popcount64(crossed[1]) + popcount64(crossed[2]);
  firstTriangles[slab] = triangles;
  if (triangles >= ROUGH_UNIT) { atomicAdd(&roughCount, triangles / ROUGH_UNIT); }
}
