// Makes an empty block for each voxel of a topology of cells.
#include "tree/channels/each-voxel.wgsl"
#include "ops/to-mesh/block.wgsl"

var<storage, read_write> blocks: array<Block>;

fn visitVoxel(cell: vec3i, rank: u32) {
  blocks[rank].origin = cell << vec3u(3u);
  blocks[rank].leaf = NONE;
}

@compute @workgroup_size(GROUP)
fn linkBlocks(@builtin(global_invocation_id) id: vec3u) {
  let blockId = threadIndex(id) / 27u;
  let n = threadIndex(id) % 27u;
  if (blockId >= blocking.count) { return; }
  let found = visitedFindVoxel(cellOf(blocks[blockId].origin) + neighbourOffset(n));
  blocks[blockId].around[n] = select(found, blockId, found == NONE);
}
