// Dilates or erodes by a stencil with word shifts, one axis after another. Eight threads make a leaf, one a slab.
#include "common/dispatch.wgsl"
#include "ops/stencil.wgsl"
#include "tree/tree.wgsl" as source

// Erosion is dilation of the inactive voxels. Its result lists the source's leaves.
override ERODES: bool;

const GROUP_LEAVES = GROUP / 8u;

var<storage, read_write> result: array<Leaf>;
var<workgroup> neighbours: array<u32, GROUP_LEAVES * 27u>;

// The slab `upper` moved `count` (0 to 8) voxels up z, filled from the slab before it.
fn shiftZ(lower: Slab, upper: Slab, count: u32) -> Slab {
  let kept = vec2u(((0xffu << count) & 0xffu) * 0x01010101u);
  return ((upper << vec2u(count)) & kept) | ((lower >> vec2u(8u - count)) & ~kept);
}

fn shiftY(lower: Slab, upper: Slab, count: u32) -> Slab {
  return shiftLeft64(upper, count * 8u) | shiftRight64(lower, 64u - count * 8u);
}

// `column` is the entry in `neighbours` of the middle of three leaves along x.
fn spreadX(column: u32, x: i32, low: i32, high: i32) -> Slab {
  var spread = Slab();
  for (var at = x - high; at <= x - low; at++) {
    let slab = sourceSlab(neighbours[i32(column) + (at >> 3u) * 9], u32(at & 7));
    spread |= select(slab, ~slab, ERODES);
  }
  return spread;
}

fn spreadXZ(column: u32, x: i32, low: vec3i, high: vec3i) -> Slab {
  let middle = spreadX(column, x, low.x, high.x);
  var spread = select(Slab(), middle, low.z <= 0 && high.z >= 0);
  if (high.z > 0) {
    let before = spreadX(column - 1u, x, low.x, high.x);
    for (var step = max(low.z, 1); step <= high.z; step++) { spread |= shiftZ(before, middle, u32(step)); }
  }
  if (low.z < 0) {
    let after = spreadX(column + 1u, x, low.x, high.x);
    for (var step = low.z; step <= min(high.z, -1); step++) { spread |= shiftZ(middle, after, u32(step + 8)); }
  }
  return spread;
}

fn spreadBox(column: u32, x: i32, low: vec3i, high: vec3i) -> Slab {
  let middle = spreadXZ(column, x, low, high);
  var spread = select(Slab(), middle, low.y <= 0 && high.y >= 0);
  if (high.y > 0) {
    let before = spreadXZ(column - 3u, x, low, high);
    for (var step = max(low.y, 1); step <= high.y; step++) { spread |= shiftY(before, middle, u32(step)); }
  }
  if (low.y < 0) {
    let after = spreadXZ(column + 3u, x, low, high);
    for (var step = low.y; step <= min(high.y, -1); step++) { spread |= shiftY(middle, after, u32(step + 8)); }
  }
  return spread;
}

@compute @workgroup_size(GROUP)
fn gatherSlabs(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
  let leaf = threadIndex(id) / 8u;
  let x = lane % 8u;
  let table = lane / 8u * 27u;
  if (leaf < stencil.leafCount) {
    if (ERODES && x == 0u) { result[leaf].origin = sourceLeaves[leaf].origin; }
    var cell: vec3i;
    if (ERODES) { cell = cellOf(sourceLeaves[leaf].origin); } else { cell = cellOf(result[leaf].origin); }
    for (var i = x; i < countOneBits(stencil.neighbours); i += 8u) {
      let n = nthBit(stencil.neighbours, i);
      neighbours[table + n] = sourceFindLeaf(cell + neighbourOffset(n));
    }
  }
  workgroupBarrier();
  if (leaf >= stencil.leafCount) { return; }
  var spread = Slab();
  for (var i = 0u; i < stencil.boxCount; i++) {
    spread |= spreadBox(table + 13u, i32(x), stencil.boxMin[i].xyz, stencil.boxMax[i].xyz);
  }
  result[leaf].slabs[x] = select(spread, ~spread, ERODES);
}
