// Writes the top of a tree. The including file defines `fn tileEntry(index: u32) -> TileEntry`.
#include "gpu/dispatch.wgsl"
#include "tree/build/tile-entry.wgsl"

struct RootWriter {
  buckets: array<atomic<u32>, ROOT_BUCKETS>,
  uppers: array<Upper>,
}

var<storage, read_write> root: RootWriter;

// One whole workgroup must call this.
fn hashTiles(count: u32, lane: u32) {
  atomicStore(&root.buckets[lane], NONE);
  storageBarrier();
  for (var i = lane; i < count; i += GROUP) {
    let entry = tileEntry(i);
    root.uppers[i].tile = entry.tile;
    root.uppers[i].firstLower = entry.firstLower;
    root.uppers[i].lowerCount = entry.lowerCount;
    if (entry.candidate != NONE) { root.uppers[i].next = atomicExchange(&root.buckets[rootBucket(entry.tile)], i); }
  }
}
