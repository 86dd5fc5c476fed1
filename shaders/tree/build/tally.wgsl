// A prefix sum with no pass of its own. The producer adds each item's pair of counts to the item's block; each of the
// consumer's workgroups then adds up the blocks and the items before its own. The buffer holds the items, the blocks,
// and then any other words that the producer reports to the host.
const TALLY_BLOCK = 256u;

// Where a word of the report is among the buffer's words.
fn reportWord(word: u32, items: u32) -> u32 {
  return (items + (items + TALLY_BLOCK - 1u) / TALLY_BLOCK) * 2u + word;
}
