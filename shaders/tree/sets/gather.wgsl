// Dilates or erodes by a stencil with word shifts, one axis after another. A thread makes a leaf; the workgroups of a
// row share a lower node, so that they walk the top of the tree once for all its leaves.
#include "gpu/dispatch.wgsl"
#include "tree/sets/stencil.wgsl"
#include "tree/find.wgsl" as source

// Erosion is dilation of the inactive voxels. Its result lists the source's leaves.
override ERODES: bool;
// At least the stencil's reach along x. Knowing it at compile time keeps a whole line of slabs in registers.
override HALO: i32;

const LANES = 64u;
const LEAF_PARTS = LEAF_WORDS / 4u;
const ORIGIN_PART = 4u;

alias Slabs = array<Slab, 8>;

struct Params {
  lowerCount: u32,
  groupsPerLower: u32,
}

var<uniform> params: Params;
// Leaves in 16-byte parts: four pairs of slabs, then the origin.
var<storage, read> sourceParts: array<vec4u>;
var<storage, read_write> resultParts: array<vec4u>;
var<storage, read> resultLowers: array<Lower>;

var<workgroup> nearLowers: array<u32, 27>;

// `local` is in leaves from the origin of the workgroup's lower node.
fn findNear(local: vec3i) -> u32 {
  let lower = nearLowers[neighbourNumber(local >> vec3u(4u))];
  if (lower == NONE) { return NONE; }
  let slot = slotOf(local, 4u);
  return childIndex(sourceLowers[lower].children[slot >> 5u], slot);
}

fn slabPair(leaf: u32, pair: i32) -> vec4u {
  var slabs = vec4u();
  if (leaf != NONE) { slabs = sourceParts[leaf * LEAF_PARTS + u32(pair)]; }
  return select(slabs, ~slabs, ERODES);
}

fn spreadX(leaves: vec3u, low: i32, high: i32) -> Slabs {
  var line: array<Slab, 24>;
  for (var pair = 0; pair < 12; pair++) {
    if (pair * 2 + 1 >= 8 - HALO && pair * 2 < 16 + HALO) {
      let slabs = slabPair(leaves[pair >> 2u], pair & 3);
      line[pair * 2] = slabs.xy;
      line[pair * 2 + 1] = slabs.zw;
    }
  }
  var spread = Slabs();
  for (var step = -HALO; step < HALO + 1; step++) {
    let wanted = Slab(select(0u, ~0u, step >= low && step <= high));
    for (var x = 0; x < 8; x++) { spread[x] |= line[8 + x - step] & wanted; }
  }
  return spread;
}

// Adds `slabs`, moved `step` (-7 to 7) voxels along y.
fn addShiftedY(sum: ptr<function, Slabs>, slabs: Slabs, step: i32) {
  let bits = u32(step & 3) * 8u;
  let words = step >> 2u;
  for (var x = 0; x < 8; x++) {
    let moved = vec3u(slabs[x] << vec2u(bits), 0u) | vec3u(0u, (slabs[x] >> vec2u(1u)) >> vec2u(31u - bits));
    let up = select(moved.xy, Slab(0u, moved.x), words == 1);
    let down = select(moved.yz, Slab(moved.z, 0u), words == -2);
    (*sum)[x] |= select(up, down, words < 0);
  }
}

fn addShiftedZ(sum: ptr<function, Slabs>, slabs: Slabs, step: i32) {
  let up = u32(max(step, 0));
  let down = u32(max(-step, 0));
  let kept = Slab((((0xffu << up) & 0xffu) >> down) * 0x01010101u);
  for (var x = 0; x < 8; x++) { (*sum)[x] |= ((slabs[x] << vec2u(up)) >> vec2u(down)) & kept; }
}

fn addBox(sum: ptr<function, Slabs>, local: vec3i, low: vec3i, high: vec3i) {
  let first = cellOf(-high);
  let last = cellOf(7 - low);
  for (var dz = first.z; dz <= last.z; dz++) {
    var plane = Slabs();
    for (var dy = first.y; dy <= last.y; dy++) {
      var leaves = vec3u(NONE, findNear(local + vec3i(0, dy, dz)), NONE);
      if (first.x < 0) { leaves.x = findNear(local + vec3i(-1, dy, dz)); }
      if (last.x > 0) { leaves.z = findNear(local + vec3i(1, dy, dz)); }
      if (!ERODES && all(leaves == vec3u(NONE))) { continue; }
      let line = spreadX(leaves, low.x, high.x);
      for (var step = max(low.y + 8 * dy, -7); step <= min(high.y + 8 * dy, 7); step++) { addShiftedY(&plane, line, step); }
    }
    for (var step = max(low.z + 8 * dz, -7); step <= min(high.z + 8 * dz, 7); step++) { addShiftedZ(sum, plane, step); }
  }
}

@compute @workgroup_size(LANES)
fn gatherLeaves(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let lower = groupIndex(group) / params.groupsPerLower;
  if (lower >= params.lowerCount) { return; }
  let start = groupIndex(group) % params.groupsPerLower * LANES;
  let leafCount = resultLowers[lower].leafCount;
  if (start >= leafCount) { return; }
  let corner = cellOf(resultLowers[lower].origin);
  if (lane < 27u) { nearLowers[lane] = sourceFindLower(corner + neighbourOffset(lane) * 16); }
  workgroupBarrier();

  for (var i = start + lane; i < leafCount; i += params.groupsPerLower * LANES) {
    let part = (resultLowers[lower].firstLeaf + i) * LEAF_PARTS;
    if (ERODES) { resultParts[part + ORIGIN_PART] = sourceParts[part + ORIGIN_PART]; }
    let local = cellOf(vec3i(resultParts[part + ORIGIN_PART].xyz)) - corner;
    var sum = Slabs();
    for (var box = 0u; box < stencil.boxCount; box++) { addBox(&sum, local, stencil.boxMin[box].xyz, stencil.boxMax[box].xyz); }
    for (var pair = 0u; pair < 4u; pair++) {
      let slabs = vec4u(sum[pair * 2u], sum[pair * 2u + 1u]);
      resultParts[part + pair] = select(slabs, ~slabs, ERODES);
    }
  }
}
