// Makes one tree of the nodes that a grid's layers need. Each `adopt` kernel gives the nodes of one level the children
// that they have in `inner`, which has only some of them.
#include "gpu/dispatch.wgsl"
#include "tree/tree.wgsl" as inner
#include "formats/volume/slots.wgsl"

struct Params {
  count: u32,
  span: i32,
}

var<uniform> params: Params;
var<storage, read_write> root: Root;
var<storage, read_write> lowers: array<Lower>;
var<storage, read_write> leaves: array<Leaf>;

// The tiles of a layer's leaf all lie in one node, so a leaf at the same place makes the builder create that node.
@compute @workgroup_size(GROUP)
fn scaleLeaves(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id);
  if (leaf < params.count) { leaves[leaf].origin *= params.span; }
}

@compute @workgroup_size(GROUP)
fn adoptVoxels(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id);
  if (leaf >= params.count) { return; }
  var adopted = Leaf();
  adopted.origin = leaves[leaf].origin;
  let found = innerFindLeaf(cellOf(adopted.origin));
  if (found != NONE) { adopted = innerLeaves[found]; }
  leaves[leaf] = adopted;
}

struct Bounds {
  low: vec3i,
  high: vec3i,
}

const NO_BOUNDS = Bounds(vec3i(2147483647), vec3i(-2147483647 - 1));

fn including(bounds: Bounds, low: vec3i, high: vec3i) -> Bounds {
  if (any(low > high)) { return bounds; }
  return Bounds(min(bounds.low, low), max(bounds.high, high));
}

// An empty box is inside out, but NanoVDB takes a node's origin from its box's low corner.
fn lowCorner(bounds: Bounds, origin: vec3i) -> vec3i {
  return select(bounds.low, origin, any(bounds.low > bounds.high));
}

fn boundsOfTiles(level: u32, node: u32, origin: vec3i) -> Bounds {
  var bounds = NO_BOUNDS;
  let span = 1 << slotShift(level);
  for (var word = 0u; word < maskWords(level); word++) {
    for (var bits = planeWord(planes.tiles, wordOf(level, node, 32u * word)); bits != 0u; bits &= bits - 1u) {
      let low = origin + childAt(32u * word + firstTrailingBit(bits), level) * span;
      bounds = including(bounds, low, low + (span - 1));
    }
  }
  return bounds;
}

@compute @workgroup_size(GROUP)
fn adoptLeaves(@builtin(global_invocation_id) id: vec3u) {
  let lower = threadIndex(id);
  if (lower >= params.count) { return; }
  let found = innerFindLower(cellOf(lowers[lower].origin));
  let source = select(found, 0u, found == NONE);
  let kept = u32(found != NONE);
  lowers[lower].firstLeaf = innerLowers[source].firstLeaf * kept;
  lowers[lower].leafCount = innerLowers[source].leafCount * kept;
  for (var word = 0u; word < LOWER_WORDS; word++) { lowers[lower].children[word] = innerLowers[source].children[word] * kept; }
}

@compute @workgroup_size(GROUP)
fn adoptLowers(@builtin(global_invocation_id) id: vec3u) {
  let upper = threadIndex(id);
  if (upper >= params.count) { return; }
  let found = innerFindUpper(root.uppers[upper].tile);
  let source = select(found, 0u, found == NONE);
  let kept = u32(found != NONE);
  root.uppers[upper].firstLower = innerRoot.uppers[source].firstLower * kept;
  root.uppers[upper].lowerCount = innerRoot.uppers[source].lowerCount * kept;
  for (var word = 0u; word < UPPER_WORDS; word++) {
    root.uppers[upper].children[word] = innerRoot.uppers[source].children[word] * kept;
  }
}

// The box of a node's active voxels, which `inner` holds, and of the active tiles in and below it.
@compute @workgroup_size(GROUP)
fn boxLowers(@builtin(global_invocation_id) id: vec3u) {
  let lower = threadIndex(id);
  if (lower >= params.count) { return; }
  var bounds = boundsOfTiles(LOWER, lower, lowers[lower].origin);
  let found = innerFindLower(cellOf(lowers[lower].origin));
  if (found != NONE) { bounds = including(bounds, innerLowers[found].boxMin, innerLowers[found].boxMax); }
  lowers[lower].boxMin = lowCorner(bounds, lowers[lower].origin);
  lowers[lower].boxMax = bounds.high;
}

@compute @workgroup_size(GROUP)
fn boxUppers(@builtin(global_invocation_id) id: vec3u) {
  let upper = threadIndex(id);
  if (upper >= params.count) { return; }
  let origin = root.uppers[upper].tile << vec3u(12u);
  var bounds = boundsOfTiles(UPPER, upper, origin);
  let first = root.uppers[upper].firstLower;
  for (var lower = first; lower < first + root.uppers[upper].lowerCount; lower++) {
    bounds = including(bounds, lowers[lower].boxMin, lowers[lower].boxMax);
  }
  root.uppers[upper].boxMin = lowCorner(bounds, origin);
  root.uppers[upper].boxMax = bounds.high;
}
