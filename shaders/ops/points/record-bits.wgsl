// A bit for each record of a chunk. Include it "as" the name of the buffer.

var<storage, read_write> $: array<atomic<u32>>;

fn $Has(index: u32) -> bool {
  return ((atomicLoad(&$[index >> 5u]) >> (index & 31u)) & 1u) != 0u;
}

fn $Add(index: u32) {
  atomicOr(&$[index >> 5u], 1u << (index & 31u));
}
