// Deals a chunk's points, with their record numbers, into a few hundred regions. So few places are then being written
// at a time that the cache joins the writes, and the passes that follow stay inside it too.
#include "points/bin-cell.wgsl"

const REGIONS = 2u * GROUP;
const POINTS_PER_THREAD = 8u;

var<storage, read_write> regions: array<atomic<u32>>;
var<storage, read_write> regrouped: array<vec4u>;
var<workgroup> held: array<atomic<u32>, REGIONS>;

// Cells an eighth as fine, folded by a prime so that a flat cloud uses as many regions as a round one.
fn regionOf(point: StoredPoint) -> u32 {
  return slotOf(binCell(point) >> vec3u(3u), BIN_BITS - 3u) % 509u;
}

fn countHeld(first: u32) {
  for (var i = 0u; i < POINTS_PER_THREAD; i++) {
    let index = first + i * GROUP;
    if (index < chunk.count) { atomicAdd(&held[regionOf(loadPoint(index))], 1u); }
  }
}

// Turns the workgroup's counts into the places that it has claimed.
fn claimPlaces(lane: u32) {
  for (var region = lane; region < REGIONS; region += GROUP) {
    let count = atomicLoad(&held[region]);
    if (count != 0u) { atomicStore(&held[region], atomicAdd(&regions[region], count)); }
  }
}

@compute @workgroup_size(GROUP)
fn countRegions(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  countHeld(groupIndex(group) * GROUP * POINTS_PER_THREAD + lane);
  workgroupBarrier();
  claimPlaces(lane);
}

@compute @workgroup_size(GROUP)
fn dealPoints(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let first = groupIndex(group) * GROUP * POINTS_PER_THREAD + lane;
  countHeld(first);
  workgroupBarrier();
  claimPlaces(lane);
  workgroupBarrier();
  for (var i = 0u; i < POINTS_PER_THREAD; i++) {
    let index = first + i * GROUP;
    if (index >= chunk.count) { return; }
    let point = loadPoint(index);
    let place = atomicAdd(&held[regionOf(point)], 1u) * select(1u, 2u, FORMAT == FLOAT64_POINTS);
    regrouped[place] = vec4u(point.high, chunk.firstRecord + index);
    if (FORMAT == FLOAT64_POINTS) { regrouped[place + 1u] = vec4u(point.low, 0u); }
  }
}
