// Makes distances true. The voxels beside the surface fix where it is, and the others solve |gradient| = 1 from them.
#include "ops/level-set/bricks.wgsl"

// The threads of a brick in one pass: up to three voxels of each row.
const THREADS_PER_BRICK = 192u;
// A second difference much above this is a crease in the field, and no curvature.
const SMOOTH_BEND = 6554;

struct Seeding {
  // The words are any function with the right sign, so their size says nothing until it is divided by the slope.
  isRough: u32,
}

struct Solving {
  // Voxels with the same (x + y + z) mod 3 never read each other, so they can change together and in place.
  phase: u32,
  limit: i32,
  solvesInside: u32,
}

var<uniform> seeding: Seeding;
var<uniform> solving: Solving;

fn seededWord(index: u32) -> i32 {
  let word = words[index];
  let distance = distanceOf(word);
  let isInside = distance < 0;
  let before = distancesBeside(index, -1);
  let after = distancesBeside(index, 1);
  let none = vec3i();
  let across = max(
    select(none, abs(before - distance), (before < none) != vec3<bool>(isInside)),
    select(none, abs(after - distance), (after < none) != vec3<bool>(isInside)),
  );
  let steepest = max(max(across.x, across.y), across.z);
  if (steepest == 0) { return select(wordOf(farOn(isInside), false), word, isKnown(word)); }
  var size = abs(distance);
  if (steepest >= FAR) {
    size = ONE / 2;
  } else if (isKnown(word)) {
    return word;
  } else if (seeding.isRough != 0u) {
    // In a thin part, the differences to either side cancel.
    let slope = max(lengthOf(max(abs(after - before) / 2, across * 3 / 4)), size);
    size = min(shareOf(size, slope), shareOf(size, steepest));
  } else if (steepest > ONE) {
    size = shareOf(size, steepest);
  }
  return wordOf(select(size, -max(size, 1), isInside), true);
}

@compute @workgroup_size(GROUP)
fn seed(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (!isPastBricks(index)) { result[index] = seededWord(index); }
}

// The u for which the squares of the positive parts of u - upwind add up to step^2.
fn arrival(upwind: vec3i, step: i32) -> i32 {
  let least = min(min(upwind.x, upwind.y), upwind.z);
  let above = min(upwind - least, vec3i(step));
  let q = max(max(above.x, above.y), above.z);
  let p = above.x + above.y + above.z - q;
  let rest = step * step - q * q - (q - p) * (q - p);
  let hasThree = rest > 0;
  let root = squareRoot(u32(2 * step * step - p * p + max(rest, 0)));
  return least + select((p + root + 1) / 2, (p + q + root + 1) / 3, hasThree);
}

@compute @workgroup_size(GROUP)
fn solve(@builtin(global_invocation_id) id: vec3u) {
  let row = threadIndex(id) / 3u;
  if (isPastBricks(row * 8u)) { return; }
  let first = voxelAt(row * 8u) % 3;
  let z = u32(i32(solving.phase) + 9 - first.x - first.y - first.z) % 3u + threadIndex(id) % 3u * 3u;
  if (z >= 8u) { return; }
  let index = row * 8u + z;
  let word = words[index];
  if (isKnown(word) || (word < 0 && solving.solvesInside == 0u)) { return; }

  let side = select(1, -1, word < 0);
  let before = side * distancesBeside(index, -1);
  let after = side * distancesBeside(index, 1);
  let nearer = min(before, after);
  if (all(nearer >= vec3i(solving.limit))) { return; }
  let rough = arrival(nearer, ONE);

  // Second order, wherever the two voxels upwind and this one lie on a smooth curve.
  let way = select(vec3i(2), vec3i(-2), before < after);
  let further = side * vec3i(distanceNear(index, vec3i(way.x, 0, 0)), distanceNear(index, vec3i(0, way.y, 0)), distanceNear(index, vec3i(0, 0, way.z)));
  let bend = rough - 2 * nearer + further;
  let trusted = sign(bend) * clamp(2 * SMOOTH_BEND - abs(bend), vec3i(), abs(bend));
  let size = arrival(nearer + (rough - nearer - trusted) / 3, (2 * ONE + 1) / 3);
  words[index] = wordOf(side * max(size, 1), false);
}
