// Feeds the builder with the lowest of the eight voxels around each point: floor((p - anchor) * (1 / voxelSize)).
#include "tree/build/mark.wgsl"
#include "ops/points/points.wgsl"

@compute @workgroup_size(GROUP)
fn markLowest(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index >= chunk.count) { return; }
  let point = loadPoint(index);
  if (isSkipped(point)) { return; }
  let position = approximatePosition(point) - 0.5;
  // Six float32 roundings, in whichever direction the GPU makes them.
  let error = (abs(position) + 1.0) * 0x1p-20f + chunk.slack;
  var voxel = chunk.centreVoxel + vec3i(floor(position - error));
  let isUnsure = floor(position - error) != floor(position + error);
  for (var axis = 0u; axis < 3u; axis++) {
    if (isUnsure[axis]) { voxel[axis] = floorFloat64(gridCoordinate(point, axis), 0) - chunk.shift[axis]; }
  }
  markVoxel(voxel);
}
