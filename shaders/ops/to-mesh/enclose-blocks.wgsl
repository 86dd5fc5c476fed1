// Adds to the blocks the inactive voxels that a level set's closed band encloses. A thread has a slab.
#include "gpu/dispatch.wgsl"
#include "tree/closed-band.wgsl" as band
#include "ops/to-mesh/block.wgsl"

var<storage, read_write> blocks: array<Block>;

@compute @workgroup_size(GROUP)
fn encloseBlocks(@builtin(global_invocation_id) id: vec3u) {
  let blockId = threadIndex(id) / 8u;
  let x = id.x % 8u;
  if (blockId >= blocking.count || blocks[blockId].isTile != 0u) { return; }
  let leaf = blocks[blockId].leaf;
  let gaps = ~bandSlab(leaf, x);
  var inside = Slab();
  // A cell without a leaf is all on one side, and so is a run of inactive voxels in a row.
  var isInside = false;
  for (var bit = 0u; bit < 64u; bit++) {
    let word = gaps[bit / 32u];
    if (((word >> (bit % 32u)) & 1u) == 0u) { continue; }
    let startsRun = bit % 8u == 0u || ((word >> ((bit - 1u) % 32u)) & 1u) == 0u;
    if (select(startsRun, bit == 0u, leaf == NONE)) {
      isInside = bandGapIsInside(leaf, blocks[blockId].origin + childAt(x * 64u + bit, 3u));
    }
    inside[bit / 32u] |= u32(isInside) << (bit % 32u);
  }
  blocks[blockId].inside[x] |= inside;
}
