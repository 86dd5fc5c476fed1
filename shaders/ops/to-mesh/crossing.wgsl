// Goes between the number of a vertex and the edge that it lies on. They are in order of slab, axis and voxel.
#include "ops/to-mesh/cubes.wgsl"

struct Crossing {
  blockId: u32,
  // The lower of its two voxels, from the block's origin.
  voxel: vec3i,
  axis: u32,
}

struct Place {
  blockId: u32,
  slot: u32,
}

var<storage, read> edges: array<Edges>;
var<storage, read> firstVertices: array<u32>;

// Of a voxel up to eight outside the block.
fn placeOf(blockId: u32, voxel: vec3i) -> Place {
  return Place(blocks[blockId].around[neighbourNumber(cellOf(voxel))], slotOf(voxel, 3u));
}

fn isInside(blockId: u32, voxel: vec3i) -> bool {
  let place = placeOf(blockId, voxel);
  return ((blocks[place.blockId].inside[place.slot / 64u][place.slot / 32u % 2u] >> (place.slot % 32u)) & 1u) != 0u;
}

fn crossingOf(vertex: u32) -> Crossing {
  var slab = 0u;
  for (var end = blocking.count * 8u; end - slab > 1u;) {
    let middle = (slab + end) / 2u;
    if (firstVertices[middle] <= vertex) { slab = middle; } else { end = middle; }
  }
  var rank = vertex - firstVertices[slab];
  var word = 0u;
  for (; word < 5u && rank >= countOneBits(edges[slab][word / 2u][word % 2u]); word++) {
    rank -= countOneBits(edges[slab][word / 2u][word % 2u]);
  }
  let bit = word % 2u * 32u + nthBit(edges[slab][word / 2u][word % 2u], rank);
  return Crossing(slab / 8u, childAt(slab % 8u * 64u + bit, 3u), word / 2u);
}

fn vertexOf(crossing: Crossing) -> u32 {
  let place = placeOf(crossing.blockId, crossing.voxel);
  let slab = place.blockId * 8u + place.slot / 64u;
  let below = (1u << (place.slot % 32u)) - 1u;
  let before = select(Slab(below, 0u), Slab(~0u, below), (place.slot & 32u) != 0u);
  var vertex = firstVertices[slab] + popcount64(edges[slab][crossing.axis] & before);
  for (var axis = 0u; axis < crossing.axis; axis++) { vertex += popcount64(edges[slab][axis]); }
  return vertex;
}

// From a cube's lowest voxel to the lower one of an edge.
fn edgeStart(edge: u32) -> vec3i {
  let along = unitAlong(edge / 4u);
  return along.zxy * i32(edge & 1u) + along.yzx * i32((edge >> 1u) & 1u);
}

// Where one of the corners of a cube's triangles lies.
fn crossingAt(slab: u32, bit: u32, cube: vec2u, corner: u32) -> Crossing {
  let edge = (select(cube.x, cube.y, corner >= 8u) >> (corner % 8u * 4u)) & 15u;
  return Crossing(slab / 8u, childAt(slab % 8u * 64u + bit, 3u) + edgeStart(edge), edge / 4u);
}
