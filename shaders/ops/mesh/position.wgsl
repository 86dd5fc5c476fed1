// Points in fixed point.
#include "ops/mesh/fixed.wgsl"
#include "ops/points/points.wgsl"

const HALF_POSITION_UNIT = Float64(0u, (1022u - POSITION_BITS) << 20u);

fn fixedCoordinate(point: StoredPoint, axis: u32) -> i32 {
  return floorFloat64(addFloat64(gridCoordinate(point, axis), HALF_POSITION_UNIT), -i32(POSITION_BITS));
}

// The position from the centre of a voxel less than 2^19 away. Whatever overflows on the way cancels.
fn positionFrom(voxel: vec3i, point: StoredPoint) -> vec3i {
  let wrapped = vec3i(fixedCoordinate(point, 0u), fixedCoordinate(point, 1u), fixedCoordinate(point, 2u));
  return wrapped - (voxel + chunk.shift) * VOXEL;
}
