// Feeds the builder from points, four to a thread. The including file declares `chunk`.
#include "tree/build/mark.wgsl"
#include "ops/points/quantise.wgsl"

// Points in the same node of 2^markBits() voxels set the same mark.
fn markBits() -> u32 {
  return select(select(7u, 3u, PASS == LEAF_PASS), 0u, PASS == VOXEL_PASS);
}

struct Sampling {
  // Takes every so many groups of four points.
  stride: u32,
  // These are not overrides, because a slider changes them and must not wait for the compiler.
  isPrimed: u32,
  // Few points share a mark, so looking before setting it would cost more than it saves.
  isSparse: u32,
}

var<uniform> sampling: Sampling;
// A copy of `marks` from earlier in the pass. Unlike an atomic, it is read through each processor's own cache.
var<storage, read> earlier: array<u32>;

// Scanners store neighbours one after another.
var<private> previous: vec3i;
var<private> hasPrevious = false;
var<private> pending: Mark;

fn setPending() {
  if (pending.bits == 0u || (sampling.isPrimed != 0u && (pending.bits & ~earlier[pending.word]) == 0u)) { return; }
  if (PASS == VOXEL_PASS && sampling.isSparse != 0u) { atomicOr(&marks[pending.word], pending.bits); } else { setMark(pending); }
}

// Marks the point if the estimate settles its mark, and otherwise returns 1.
fn markIfSure(point: StoredPoint, index: u32) -> u32 {
  if (index >= chunk.count || isSkipped(point)) { return 0u; }
  let estimate = estimateNode(point, markBits());
  if (any(estimate.unsure)) { return 1u; }
  if (hasPrevious && all(estimate.node == previous)) { return 0u; }
  previous = estimate.node;
  hasPrevious = true;
  let mark = markOf(estimate.node << vec3u(markBits()));
  if (mark.word == pending.word) {
    pending.bits |= mark.bits;
  } else {
    setPending();
    pending = mark;
  }
  return 0u;
}

fn markFourPoints(thread: u32) {
  let first = thread * sampling.stride * 4u;
  if (first >= chunk.count) { return; }
  let points = loadFourPoints(first / 4u);
  var unsure = markIfSure(points[0], first);
  unsure |= markIfSure(points[1], first + 1u) << 1u;
  unsure |= markIfSure(points[2], first + 2u) << 2u;
  unsure |= markIfSure(points[3], first + 3u) << 3u;
  setPending();
  // Left until last so that the threads that need float64 do it together.
  for (; unsure != 0u; unsure &= unsure - 1u) {
    markVoxel(voxelOf(loadPoint(first + firstTrailingBit(unsure))));
  }
}
