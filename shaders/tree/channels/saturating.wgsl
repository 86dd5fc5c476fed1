// Counters that stop at 2^32 - 1. Include it "as" the name of the buffer.

var<storage, read_write> $: array<atomic<u32>>;

fn $Add(index: u32, amount: u32) {
  // Whoever wraps the counter fills it again, so the last write to a full counter always leaves it full.
  if (atomicAdd(&$[index], amount) > ~amount) { atomicStore(&$[index], 0xffffffffu); }
}
