// Joins pieces that touch across leaves, with a union-find in which no thread waits for another. A piece's parent never
// has a higher number than itself, so an island's root is its lowest piece, whatever the order of threads.
#include "tree/channels/saturating.wgsl" as sizes
#include "ops/islands/pieces.wgsl"
#include "tree/sets/stencil.wgsl"
#include "tree/slabs.wgsl"
#include "tree/tree.wgsl" as larger

struct Params {
  seed: vec3i,
  // An island's size is counted only as far as this.
  enough: u32,
}

// A layer of larger tiles than the source's.
struct Tiles {
  firstLeaf: u32,
  spanBits: u32,
}

var<uniform> params: Params;
var<uniform> tiles: Tiles;
var<storage, read_write> parents: array<atomic<u32>>;

struct Link {
  child: u32,
  parent: u32,
}

fn linkOf(piece: u32) -> Link {
  return Link(piece, atomicLoad(&parents[piece]));
}

// One step towards the root. It shortens the path behind it, which keeps long thin islands shallow.
fn climb(link: Link) -> Link {
  let next = linkOf(link.parent);
  if (next.parent != link.parent) { atomicMin(&parents[link.child], next.parent); }
  return next;
}

fn rootOf(piece: u32) -> u32 {
  var link = linkOf(piece);
  while (link.parent != link.child) { link = climb(link); }
  return link.child;
}

// Climbs only on the side with the higher parent and stops where the paths meet, so the root of a huge island, which
// every thread would otherwise queue for, is left alone.
fn unite(first: u32, second: u32) {
  var higher = linkOf(first);
  var lower = linkOf(second);
  while (higher.parent != lower.parent) {
    if (higher.parent < lower.parent) {
      let swapped = higher;
      higher = lower;
      lower = swapped;
    }
    if (higher.parent != higher.child) {
      higher = climb(higher);
      continue;
    }
    let attempt = atomicCompareExchangeWeak(&parents[higher.child], higher.child, lower.parent);
    higher.parent = select(attempt.old_value, lower.parent, attempt.exchanged);
  }
}

@compute @workgroup_size(GROUP)
fn makeRoots(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id);
  if (leaf >= islands.leafCount) { return; }
  for (var piece = piecesOf(leaf).x; piece < piecesOf(leaf).y; piece++) { atomicStore(&parents[piece], piece); }
}

fn axesOf(step: vec3i) -> u32 {
  return u32(dot(step, step));
}

var<private> lastPair = vec2u(NONE);

// Joins each voxel of a leaf to the voxel of the other leaf at its own position plus `delta`, and says if any met.
fn joinShifted(leaf: u32, other: u32, delta: vec3i, isOnePair: bool) -> bool {
  let inside = slabRectangle(-delta.yz, 7 - delta.yz);
  let shift = delta.y * 8 + delta.z;
  var before = Slab();
  for (var x = max(-delta.x, 0); x <= min(7 - delta.x, 7); x++) {
    let theirs = sourceLeaves[other].slabs[x + delta.x];
    let facing = select(shiftLeft64(theirs, u32(-shift)), shiftRight64(theirs, u32(shift)), shift >= 0);
    let meeting = sourceLeaves[leaf].slabs[x] & facing & inside;
    // Meetings that share a face join the same two pieces, so only the first of a patch is looked up.
    let following = before | shiftLeft64(meeting, 8u) | ((meeting << vec2u(1u)) & vec2u(0xfefefefeu));
    before = meeting;
    for (var bits = meeting & ~following; !isZero64(bits); bits = withoutLowestBit(bits)) {
      let slot = u32(x) * 64u + lowestBit(bits);
      let pair = vec2u(pieceAt(leaf, slot), pieceAt(other, u32(i32(slot) + delta.x * 64 + shift)));
      if (any(pair != lastPair)) { unite(pair.x, pair.y); }
      lastPair = pair;
      if (isOnePair) { return true; }
    }
  }
  return false;
}

// One workgroup for 256 leaves and one of the 13 neighbours that come after each, so that its threads loop alike.
@compute @workgroup_size(GROUP)
fn joinLeaves(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let leaf = groupIndex(group) / 13u * GROUP + lane;
  let direction = neighbourOffset(14u + groupIndex(group) % 13u);
  if (leaf >= islands.leafCount || axesOf(direction) > AXES) { return; }
  let extent = sourceLeaves[leaf].extent;
  let margin = select(extentMin(extent), 7 - extentMax(extent), direction > vec3i());
  if (any(margin * direction != vec3i())) { return; }
  let other = sourceFindLeaf(cellOf(sourceLeaves[leaf].origin) + direction);
  if (other == NONE) { return; }
  let isOnePair = isOnePiece(leaf) && isOnePiece(other);
  // A step into the other leaf goes its way on the axes where the leaves differ, and any way on the rest.
  let isFree = direction == vec3i();
  let low = select(direction, vec3i(-1), isFree);
  let high = select(direction, vec3i(1), isFree);
  for (var x = low.x; x <= high.x; x++) {
    for (var y = low.y; y <= high.y; y++) {
      for (var z = low.z; z <= high.z; z++) {
        let step = vec3i(x, y, z);
        if (axesOf(step) > AXES) { continue; }
        if (joinShifted(leaf, other, step - 8 * direction, isOnePair)) { return; }
      }
    }
  }
}

// A thread for each leaf and each of the cells around it. A tile of another layer covers such a cell whole, so it touches
// all that the leaf has on that face, edge or corner.
@compute @workgroup_size(GROUP)
fn joinTiles(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id) / 27u;
  let direction = neighbourOffset(threadIndex(id) % 27u);
  if (leaf >= islands.leafCount || axesOf(direction) > AXES) { return; }
  let tile = (cellOf(sourceLeaves[leaf].origin) + direction) >> vec3u(tiles.spanBits - islands.spanBits - 3u);
  let other = largerFindLeaf(cellOf(tile));
  let rank = largerRankInLeaf(other, slotOf(tile, 3u));
  if (rank == NONE) { return; }
  let theirs = pieceInAnyLeaf(tiles.firstLeaf + other, rank - largerLeaves[other].firstVoxel);
  let low = select(vec3i(), vec3i(7), direction > vec3i());
  let high = select(vec3i(7), vec3i(), direction < vec3i());
  var last = NONE;
  for (var x = u32(low.x); x <= u32(high.x); x++) {
    let facing = sourceLeaves[leaf].slabs[x] & slabRectangle(low.yz, high.yz);
    for (var bits = facing; !isZero64(bits); bits = withoutLowestBit(bits)) {
      let piece = pieceAt(leaf, x * 64u + lowestBit(bits));
      if (piece != last) { unite(piece, theirs); }
      if (isOnePiece(leaf)) { return; }
      last = piece;
    }
  }
}

@compute @workgroup_size(GROUP)
fn pointAtRoots(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id);
  if (leaf >= islands.leafCount) { return; }
  for (var piece = piecesOf(leaf).x; piece < piecesOf(leaf).y; piece++) { atomicMin(&parents[piece], rootOf(piece)); }
}

fn addToIsland(piece: u32, entries: u32) {
  let wide = shiftLeft64(vec2u(entries, 0u), 3u * islands.spanBits);
  let voxels = select(wide.x, ~0u, wide.y != 0u);
  let root = atomicLoad(&parents[piece]);
  // Spares the root of a huge island an update from each of its leaves.
  if (atomicLoad(&sizes[root]) < params.enough) { sizesAdd(root, voxels); }
}

@compute @workgroup_size(GROUP)
fn measureIslands(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id);
  if (leaf >= islands.leafCount) { return; }
  let count = sourceVoxelCount(leaf);
  var piece = piecesOf(leaf).x;
  var runStart = 0u;
  for (var number = select(1u, count, isOnePiece(leaf)); number < count; number++) {
    let next = pieceOfNumber(leaf, number);
    if (next == piece) { continue; }
    addToIsland(piece, number - runStart);
    piece = next;
    runStart = number;
  }
  addToIsland(piece, count - runStart);
}

// Gives a size to the seed's island alone.
@compute @workgroup_size(1)
fn markSeedIsland() {
  let seed = params.seed >> vec3u(islands.spanBits);
  let leaf = sourceFindLeaf(cellOf(seed));
  let slot = slotOf(seed, 3u);
  if ((shiftRight64(sourceSlab(leaf, slot >> 6u), slot & 63u).x & 1u) != 0u) { addToIsland(pieceAt(leaf, slot), 1u); }
}
