// For each active voxel, the greatest `nearness` of any triangle; in a second run, which triangle has it.
#include "mesh/distance.wgsl"
#include "tree/tree.wgsl" as grid

override NAMES_TRIANGLE: bool;

// By rank, starting from zero.
var<storage, read_write> nearnesses: array<atomic<u32>>;
// By rank, one more than the last of the nearest triangles.
var<storage, read_write> owners: array<atomic<u32>>;

@compute @workgroup_size(GROUP)
fn findNearest(@builtin(global_invocation_id) id: vec3u) {
  if (threadIndex(id) >= batch.count) { return; }
  let tile = loadTile(threadIndex(id));
  if (isEmpty(tile)) { return; }
  let height = prepare(tile);
  for (var x = tile.low.x; x <= tile.high.x; x++) {
    for (var y = tile.low.y; y <= tile.high.y; y++) {
      let range = rowRange(tile, height, planeReach(height), vec2i(x, y));
      var word = ChildWord();
      // One loop over the whole row keeps neighbouring threads in step, wherever their rows cross into another leaf.
      for (var z = range.x; z <= range.y; z++) {
        let voxel = vec3i(x, y, z);
        let slot = slotOf(voxel, 3u);
        if (z == range.x || (z & 7) == 0) { word = gridVoxelWord(gridFindLeaf(cellOf(voxel)), slot); }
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
  }
}
