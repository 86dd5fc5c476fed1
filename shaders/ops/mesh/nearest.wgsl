// For each active voxel, the greatest `nearness` of any triangle; in a second run, which triangle has it.
#include "ops/mesh/distance.wgsl"
#include "ops/mesh/rows.wgsl"
#include "tree/tree.wgsl" as grid

override NAMES_TRIANGLE: bool;

// By rank, starting from zero.
var<storage, read_write> nearnesses: array<atomic<u32>>;
// By rank, one more than the last of the nearest triangles.
var<storage, read_write> owners: array<atomic<u32>>;

fn visitRow(tile: Tile, row: vec2i, first: i32, last: i32) {
  var word = ChildWord();
  // One loop over the whole row keeps neighbouring threads in step, wherever their rows cross into another leaf.
  for (var z = first; z <= last; z++) {
    let voxel = vec3i(row, z);
    let slot = slotOf(voxel, 3u);
    if (z == first || (z & 7) == 0) { word = gridVoxelWord(gridFindLeaf(cellOf(voxel)), slot); }
    let near = nearness(voxel - tile.low);
    let rank = childIndex(word, slot);
    if (near == 0u || rank == NONE) { continue; }
    let best = atomicLoad(&nearnesses[rank]);
    if (NAMES_TRIANGLE) {
      if (near == best) { atomicMax(&owners[rank], tile.index + 1u); }
    } else if (near > best) {
      atomicMax(&nearnesses[rank], near);
    }
  }
}
