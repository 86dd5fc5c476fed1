// Deals a chunk's points, with their record numbers, into a few hundred regions, so that the passes that follow stay
// inside the cache. A workgroup orders its own points first, because stores side by side cost far less.
#include "gpu/workgroup-scan.wgsl"
#include "ops/points/bin-cell.wgsl"

const POINTS_PER_GROUP = 12u * GROUP;

// One for each thread of a workgroup.
var<storage, read_write> regions: array<atomic<u32>>;
var<storage, read_write> regrouped: array<vec4u>;
var<workgroup> held: array<atomic<u32>, GROUP>;
// What takes a slot of `ordered` to its place in `regrouped`, by region.
var<workgroup> shifts: array<u32, GROUP>;
// A point's index within the workgroup, times GROUP, plus its region.
var<workgroup> ordered: array<u32, POINTS_PER_GROUP>;

// Cells an eighth as fine, folded by a prime so that a flat cloud uses as many regions as a round one.
fn regionOf(index: u32) -> u32 {
  return slotOf(binCell(loadPoint(index)) >> vec3u(3u), BIN_BITS - 3u) % 251u;
}

fn countOwnRegion(first: u32, count: u32, lane: u32) -> u32 {
  for (var i = lane; i < count; i += GROUP) { atomicAdd(&held[regionOf(first + i)], 1u); }
  workgroupBarrier();
  return atomicLoad(&held[lane]);
}

fn pointsFrom(first: u32) -> u32 {
  return min(chunk.count - min(first, chunk.count), POINTS_PER_GROUP);
}

@compute @workgroup_size(GROUP)
fn countRegions(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let first = groupIndex(group) * POINTS_PER_GROUP;
  atomicAdd(&regions[lane], countOwnRegion(first, pointsFrom(first), lane));
}

@compute @workgroup_size(GROUP)
fn dealPoints(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let first = groupIndex(group) * POINTS_PER_GROUP;
  let count = pointsFrom(first);
  let own = countOwnRegion(first, count, lane);
  let start = workgroupScan(lane, own).before;
  atomicStore(&held[lane], start);
  shifts[lane] = atomicAdd(&regions[lane], own) - start;
  workgroupBarrier();
  for (var i = lane; i < count; i += GROUP) {
    let region = regionOf(first + i);
    ordered[atomicAdd(&held[region], 1u)] = i * GROUP + region;
  }
  workgroupBarrier();
  for (var slot = lane; slot < count; slot += GROUP) {
    let index = first + ordered[slot] / GROUP;
    let point = loadPoint(index);
    let place = (shifts[ordered[slot] % GROUP] + slot) * select(1u, 2u, FORMAT == FLOAT64_POINTS);
    regrouped[place] = vec4u(point.high, chunk.firstRecord + index);
    if (FORMAT == FLOAT64_POINTS) { regrouped[place + 1u] = vec4u(point.low, 0u); }
  }
}
