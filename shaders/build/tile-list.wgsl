// Root tiles that the host lists.
#include "build/root-writer.wgsl"

var<storage, read> tiles: array<TileEntry>;

fn tileEntry(index: u32) -> TileEntry {
  return tiles[index];
}
