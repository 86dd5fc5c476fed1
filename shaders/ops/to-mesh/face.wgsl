// The faces of a mesh of cubes. Each is crossed by one edge between voxel centres, and has that crossing's number.
// A corner of faces is the middle of a cube between eight centres, and goes by the lowest of those voxels.
#include "ops/to-mesh/crossing.wgsl"

struct Face {
  blockId: u32,
  // The slot of its lower voxel, then its axis, then whether that voxel is inside.
  code: u32,
  color: u32,
  // Along the next axis after its own: the length of the run of like faces that starts here, or zero.
  width: u32,
  // Along the axis after that: the number of equal runs that make a rectangle from here, or zero.
  height: u32,
}

struct Corner {
  slab: u32,
  // Two bits for each edge of the cube, with the fan of the face that it crosses. Above them is its bit in the slab.
  fans: u32,
  // Four bits for each edge, with the vertex of that face among the corner's: one for each fan and colour.
  copies: vec2u,
}

var<storage, read_write> faces: array<Face>;

fn faceCode(crossing: Crossing, side: bool) -> u32 {
  return slotOf(crossing.voxel, 3u) | (crossing.axis << 9u) | (u32(side) << 11u);
}

fn crossingOfFace(face: u32) -> Crossing {
  let code = faces[face].code;
  return Crossing(faces[face].blockId, childAt(code & 511u, 3u), (code >> 9u) & 3u);
}

// The same way, from a voxel up to eight further on.
fn stepped(crossing: Crossing, step: vec3i) -> Crossing {
  let voxel = crossing.voxel + step;
  return Crossing(placeOf(crossing.blockId, voxel).blockId, voxel & vec3i(7), crossing.axis);
}

fn bitAt(slab: Slab, bit: u32) -> bool {
  return (shiftRight64(slab, bit).x & 1u) != 0u;
}

fn slabOf(crossing: Crossing) -> u32 {
  return crossing.blockId * 8u + u32(crossing.voxel.x);
}

fn bitOf(crossing: Crossing) -> u32 {
  return u32(crossing.voxel.y * 8 + crossing.voxel.z);
}

fn copyAt(copies: vec2u, edge: u32) -> u32 {
  return shiftRight64(copies, 4u * edge).x & 15u;
}
