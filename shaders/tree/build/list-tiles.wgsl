// Lists the candidate root tiles that turned out to have lower nodes, and then blanks up to the room that there is.
#include "gpu/workgroup-scan.wgsl"
#include "tree/build/tile-entry.wgsl"

struct Params {
  candidateTiles: u32,
  tileCount: u32,
  // The word of the tally at which the numbers of lower nodes begin.
  report: u32,
}

var<uniform> params: Params;
var<storage, read> tally: array<u32>;
var<storage, read> candidateRoot: Root;
var<storage, read_write> tiles: array<TileEntry>;

@compute @workgroup_size(GROUP)
fn listTiles(@builtin(local_invocation_index) lane: u32) {
  var listed = 0u;
  var firstLower = 0u;
  for (var done = 0u; done < params.candidateTiles; done += GROUP) {
    let candidate = done + lane;
    let lowerCount = select(0u, tally[params.report + min(candidate, params.candidateTiles - 1u)], candidate < params.candidateTiles);
    let place = workgroupScan(lane, u32(lowerCount > 0u));
    let lowers = workgroupScan(lane, lowerCount);
    if (lowerCount > 0u) {
      tiles[listed + place.before] = TileEntry(candidateRoot.uppers[candidate].tile, firstLower + lowers.before, lowerCount, candidate);
    }
    listed += place.total;
    firstLower += lowers.total;
  }
  for (var spare = listed + lane; spare < params.tileCount; spare += GROUP) { tiles[spare] = TileEntry(vec3i(), 0u, 0u, NONE); }
}
