// A prefix sum with no pass of its own. The producer adds each item's pair of counts to the item's block; each of the
// consumer's workgroups then adds up the blocks and the items before its own. The blocks come first in the buffer.
const TALLY_BLOCK = 256u;

fn tallyBlocks(items: u32) -> u32 {
  return (items + TALLY_BLOCK - 1u) / TALLY_BLOCK;
}
