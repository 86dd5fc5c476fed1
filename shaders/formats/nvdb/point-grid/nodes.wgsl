// A point leaf holds the number of its first point, its count, and for each voxel its points up to and including it.
#include "formats/nvdb/no-values.wgsl"
#include "formats/nvdb/point-grid/buckets.wgsl"

var<uniform> buckets: Buckets;
var<storage, read> starts: array<u32>;

fn pointsBefore(rank: u32) -> u32 {
  return starts[rank * buckets.slices];
}

fn leafBody(leaf: u32, quad: u32) -> vec4u {
  let firstVoxel = gridLeaves[leaf].firstVoxel;
  let first = pointsBefore(firstVoxel);
  if (quad == 0u) { return vec4u(first, 0u, pointsBefore(firstVoxel + gridVoxelCount(leaf)) - first, 0u); }

  // A quad is one row of eight voxels.
  let row = quad - 1u;
  let slab = gridLeaves[leaf].slabs[row >> 3u];
  let isHigh = (row & 4u) != 0u;
  let word = select(slab.x, slab.y, isHigh);
  let shift = (row & 3u) * 8u;
  let rank = firstVoxel + slabRank(gridLeaves[leaf].slabRanks, row >> 3u) + select(0u, countOneBits(slab.x), isHigh)
    + countOneBits(word & ((1u << shift) - 1u));
  let bits = (word >> shift) & 0xffu;
  if (bits == 0u) { return vec4u((pointsBefore(rank) - first) * 0x10001u); }
  let even = rank + countOneBits(vec4u(bits) & vec4u(0x01u, 0x07u, 0x1fu, 0x7fu));
  let odd = rank + countOneBits(vec4u(bits) & vec4u(0x03u, 0x0fu, 0x3fu, 0xffu));
  return pointsSince(first, even) | (pointsSince(first, odd) << vec4u(16u));
}

fn pointsSince(first: u32, ranks: vec4u) -> vec4u {
  return vec4u(pointsBefore(ranks.x), pointsBefore(ranks.y), pointsBefore(ranks.z), pointsBefore(ranks.w)) - first;
}
