// The cubes between eight voxel centres, 64 at a time: those whose lowest corners are the voxels of one slab of a block.
// Slabs are numbered block * 8 + x.
#include "gpu/dispatch.wgsl"
#include "ops/to-mesh/block.wgsl"

// For each axis, the voxels of a slab that are on the other side from the next voxel along it. Each has a vertex.
alias Edges = array<Slab, 3>;
// Corner x * 4 + y * 2 + z of each cube.
alias Corners = array<Slab, 8>;

var<storage, read> blocks: array<Block>;
// For each set of inside corners: four bits for each corner of its triangles, which name an edge of the cube, and
// their number in the top four.
var<storage, read> cases: array<vec2u>;

fn nextAlongZ(slab: Slab, beyond: Slab) -> Slab {
  return ((slab >> vec2u(1u)) & Slab(0x7f7f7f7fu)) | ((beyond << vec2u(7u)) & Slab(0x80808080u));
}

fn nextAlongY(slab: Slab, beyond: Slab) -> Slab {
  return (slab >> vec2u(8u)) | (Slab(slab.y, beyond.x) << vec2u(24u));
}

fn slabBeside(blockId: u32, x: u32, y: i32, z: i32) -> Slab {
  let beside = blocks[blockId].around[neighbourNumber(vec3i(i32(x / 8u), y, z))];
  return blocks[beside].inside[x % 8u];
}

fn cornersOf(slab: u32) -> Corners {
  var corners: Corners;
  for (var step = 0u; step < 2u; step++) {
    let x = slab % 8u + step;
    let own = slabBeside(slab / 8u, x, 0, 0);
    let beyond = slabBeside(slab / 8u, x, 1, 0);
    let raised = nextAlongZ(own, slabBeside(slab / 8u, x, 0, 1));
    corners[step * 4u] = own;
    corners[step * 4u + 1u] = raised;
    corners[step * 4u + 2u] = nextAlongY(own, beyond);
    corners[step * 4u + 3u] = nextAlongY(raised, nextAlongZ(beyond, slabBeside(slab / 8u, x, 1, 1)));
  }
  return corners;
}

// The cubes that the surface passes through.
fn cutCubes(corners: Corners) -> Slab {
  var cut = Slab();
  for (var corner = 1u; corner < 8u; corner++) { cut |= corners[0] ^ corners[corner]; }
  return cut;
}

fn lowestOf(slab: Slab) -> u32 {
  return select(firstTrailingBit(slab.x), 32u + firstTrailingBit(slab.y), slab.x == 0u);
}

fn withoutLowest(slab: Slab) -> Slab {
  return slab & (slab - Slab(1u, u32(slab.x == 0u)));
}

fn caseOf(corners: Corners, bit: u32) -> vec2u {
  var inside = 0u;
  for (var corner = 0u; corner < 8u; corner++) {
    inside |= ((select(corners[corner].x, corners[corner].y, bit >= 32u) >> (bit % 32u)) & 1u) << corner;
  }
  return cases[inside];
}

fn triangleCountOf(cube: vec2u) -> u32 {
  return cube.y >> 28u;
}

fn unitAlong(axis: u32) -> vec3i {
  return vec3i(vec3u(0u, 1u, 2u) == vec3u(axis));
}
