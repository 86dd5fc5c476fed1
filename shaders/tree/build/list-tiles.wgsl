// Lists the candidate root tiles that turned out to have lower nodes, and then blanks up to the room that there is.
#include "gpu/workgroup-scan.wgsl"
#include "tree/build/tally-sum.wgsl"
#include "tree/build/tile-entry.wgsl"

var<storage, read> candidateRoot: Root;
var<storage, read_write> tiles: array<TileEntry>;

// One whole workgroup must call this. It gives the number of lower nodes.
fn listTiles(candidateTiles: u32, room: u32, candidateCount: u32, lane: u32) -> u32 {
  var listed = 0u;
  var firstLower = 0u;
  for (var done = 0u; done < candidateTiles; done += GROUP) {
    let candidate = done + lane;
    let word = reportWord(min(candidate, candidateTiles - 1u), candidateCount);
    let lowerCount = select(0u, tally[word / 2u][word & 1u], candidate < candidateTiles);
    let place = workgroupScan(lane, u32(lowerCount > 0u));
    let lowers = workgroupScan(lane, lowerCount);
    if (lowerCount > 0u) {
      tiles[listed + place.before] = TileEntry(candidateRoot.uppers[candidate].tile, firstLower + lowers.before, lowerCount, candidate);
    }
    listed += place.total;
    firstLower += lowers.total;
  }
  for (var spare = listed + lane; spare < room; spare += GROUP) { tiles[spare] = TileEntry(vec3i(), 0u, 0u, NONE); }
  return firstLower;
}
