// One axis of a separable search for the nearest source voxel. A thread takes a row of eight voxels of `swept`, and
// looks along it at the voxels of `known`, which have found their nearest across the earlier axes.
#include "tree/channels/offsets.wgsl"
#include "gpu/dispatch.wgsl"
#include "tree/tree.wgsl" as known
#include "tree/tree.wgsl" as swept

struct Params {
  direction: vec3i,
  // How far back and forward a voxel may look.
  low: i32,
  // From the swept tree's indices to the known tree's.
  shift: vec3i,
  high: i32,
  leafCount: u32,
  // The known voxels are the source itself, and have no offsets.
  isFirst: u32,
}

var<uniform> params: Params;
var<storage, read> knownOffsets: array<u32>;
var<storage, read_write> sweptOffsets: array<u32>;

fn knownOffset(rank: u32) -> vec3i {
  if (params.isFirst != 0u) { return vec3i(); }
  return unpackOffset(knownOffsets[rank]);
}

// Keys that order candidates by distance, then by position along the row.
fn candidateKeys(along: vec4i, across: vec3i) -> vec4u {
  let keys = (vec4u(along * along + dot(across, across)) << vec4u(10u)) | vec4u(along + 512);
  return select(vec4u(NONE), keys, (along >= vec4i(params.low)) & (along <= vec4i(params.high)));
}

fn isSwept(leaf: u32, local: vec3i) -> bool {
  let slot = slotOf(local, 3u);
  return ((sweptLeaves[leaf].slabs[slot >> 6u][(slot >> 5u) & 1u] >> (slot & 31u)) & 1u) != 0u;
}

@compute @workgroup_size(GROUP)
fn sweepRows(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id) / 64u;
  if (leaf >= params.leafCount) { return; }
  let direction = params.direction;
  let row = vec2i(vec2u(id.x >> 3u, id.x) & vec2u(7u));
  let local = vec3i(row.x, select(row.y, row.x, direction.x == 1), row.y) * (1 - direction);
  var wanted = 0u;
  for (var i = 0; i < 8; i++) { wanted |= u32(isSwept(leaf, local + i * direction)) << u32(i); }
  if (wanted == 0u) { return; }

  // An inactive voxel starts with the best key there is, so that it never prolongs the search.
  var front = select(vec4u(), vec4u(NONE), (vec4u(wanted) & vec4u(1u, 2u, 4u, 8u)) != vec4u());
  var back = select(vec4u(), vec4u(NONE), (vec4u(wanted) & vec4u(16u, 32u, 64u, 128u)) != vec4u());
  let start = sweptLeaves[leaf].origin + local + params.shift;
  let lead = dot(start, direction) & 7;
  let rings = (max(-params.low, params.high + lead) + 7) / 8;
  for (var turn = 0; turn <= 2 * rings; turn++) {
    let cellStart = 8 * select(-turn / 2, (turn + 1) / 2, (turn & 1) == 1) - lead;
    let first = max(cellStart, params.low);
    let last = min(cellStart + 7, params.high + 7);
    let gap = max(max(first - 7, -last), 0);
    let worst = max(front, back);
    if (first > last || u32(gap * gap) > max(max(worst.x, worst.y), max(worst.z, worst.w)) >> 10u) { continue; }
    let knownLeaf = knownFindLeaf(cellOf(start + first * direction));
    if (knownLeaf == NONE) { continue; }
    for (var at = first; at <= last; at++) {
      let rank = knownRankInLeaf(knownLeaf, slotOf(start + at * direction, 3u));
      if (rank == NONE) { continue; }
      let across = knownOffset(rank);
      front = min(front, candidateKeys(at - vec4i(0, 1, 2, 3), across));
      back = min(back, candidateKeys(at - vec4i(4, 5, 6, 7), across));
    }
  }

  for (; wanted != 0u; wanted &= wanted - 1u) {
    let i = firstTrailingBit(wanted);
    let key = select(front, back, i >= 4u)[i & 3u];
    var offset = NONE;
    if (key != NONE) {
      var way = (i32(key & 1023u) - 512) * direction;
      if (params.isFirst == 0u) { way += knownOffset(knownFindVoxel(start + i32(i) * direction + way)); }
      offset = packOffset(way);
    }
    sweptOffsets[sweptRankInLeaf(leaf, slotOf(local + i32(i) * direction, 3u))] = offset;
  }
}
