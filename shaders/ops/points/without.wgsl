// Finds what is left of a chunk without some records, and marks those as skipped in a copy of its positions.
#include "ops/points/points.wgsl"
#include "ops/points/record-bits.wgsl" as removed
#include "gpu/dispatch.wgsl"

// Float64 bounds take a second pass for the low words, once the high ones are known.
override LOW_WORDS = false;

const POINTS_PER_THREAD = 32u;

struct Params {
  // The word of x that holds its exponent, in a skipped record.
  mark: u32,
}

// Bounds are keys that order as the coordinates do. The least are complemented, so that all start from zero.
struct Survey {
  kept: atomic<u32>,
  dropped: atomic<u32>,
  highWords: array<atomic<u32>, 6>,
  lowWords: array<atomic<u32>, 6>,
}

var<uniform> params: Params;
var<storage, read_write> survey: Survey;
var<storage, read_write> filtered: array<u32>;

fn orderedKey(point: StoredPoint) -> StoredPoint {
  let flip = select(vec3u(vec3i(point.high) >> vec3u(31u)), vec3u(), FORMAT == INT32_POINTS);
  return StoredPoint(point.low ^ flip, point.high ^ (flip | vec3u(SIGN_BIT)));
}

fn highBound(first: u32) -> vec3u {
  return vec3u(atomicLoad(&survey.highWords[first]), atomicLoad(&survey.highWords[first + 1u]), atomicLoad(&survey.highWords[first + 2u]));
}

fn raiseBound(word: u32, key: u32) {
  if (LOW_WORDS) {
    if (key > atomicLoad(&survey.lowWords[word])) { atomicMax(&survey.lowWords[word], key); }
  } else if (key > atomicLoad(&survey.highWords[word])) {
    atomicMax(&survey.highWords[word], key);
  }
}

@compute @workgroup_size(GROUP)
fn surveyPoints(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let first = groupIndex(group) * GROUP * POINTS_PER_THREAD;
  let knownLeast = ~highBound(0u);
  let knownGreatest = highBound(3u);
  var least = vec3u();
  var greatest = vec3u();
  var kept = 0u;
  var dropped = 0u;
  for (var index = first + lane; index < min(first + GROUP * POINTS_PER_THREAD, chunk.count); index += GROUP) {
    let point = loadPoint(index);
    if (isSkipped(point)) { continue; }
    if (removedHas(index)) {
      dropped++;
      continue;
    }
    kept++;
    let key = orderedKey(point);
    least = max(least, select(~key.high, select(vec3u(), ~key.low, key.high == knownLeast), LOW_WORDS));
    greatest = max(greatest, select(key.high, select(vec3u(), key.low, key.high == knownGreatest), LOW_WORDS));
  }
  for (var axis = 0u; axis < 3u; axis++) {
    raiseBound(axis, least[axis]);
    raiseBound(axis + 3u, greatest[axis]);
  }
  if (!LOW_WORDS) {
    atomicAdd(&survey.kept, kept);
    atomicAdd(&survey.dropped, dropped);
  }
}

@compute @workgroup_size(GROUP)
fn markDropped(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index >= chunk.count || !removedHas(index)) { return; }
  filtered[select(index * 3u, index * 6u + 1u, FORMAT == FLOAT64_POINTS)] = params.mark;
}
