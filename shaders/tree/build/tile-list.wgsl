// Root tiles that the host lists.
#include "tree/build/root-writer.wgsl"

var<storage, read> tiles: array<TileEntry>;

fn tileEntry(index: u32) -> TileEntry {
  return tiles[index];
}
