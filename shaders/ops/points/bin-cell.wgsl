// The coarse cells by which a chunk's points are brought together. `binningOf` supplies their lattice.
#include "gpu/dispatch.wgsl"
#include "ops/points/points.wgsl"
#include "tree/nodes.wgsl"

const BIN_BITS = 7u;

fn binCell(point: StoredPoint) -> vec3i {
  if (isSkipped(point)) { return vec3i(); }
  return clamp(chunk.centreVoxel + vec3i(floor(approximatePosition(point))), vec3i(0), vec3i(1 << BIN_BITS) - 1);
}
