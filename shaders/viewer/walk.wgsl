// Walks a ray through a tree, front to back. Where the tree holds tiles, its "voxels" here are those tiles.
// The including kernel declares:
//   const VISITS_NODES: bool    to be shown whole nodes down to `walk.finest`, and no voxels
//   const BLURS: bool           to heed `walk.blur`; without it the walk compiles to much less
//   fn visit(found: Visit) -> bool    true ends the walk
#include "viewer/placement.wgsl"
#include "tree/slabs.wgsl"
#include "tree/tree.wgsl" as tree

// The widths of nodes, as powers of two.
const LEAF_LEVEL = 3u;
const LOWER_LEVEL = 7u;
const UPPER_LEVEL = 12u;

// A node of a k-d tree over the root tiles, so that a ray crosses any gap between them in a few steps.
struct TileNode {
  low: vec3i,
  // The first of two children, or the upper node itself where low equals high.
  child: u32,
  high: vec3i,
  axis: u32,
  // For each octant of directions, the node that comes after this one and all below it.
  after: array<u32, 8>,
}

struct Walk {
  origin: vec3f,
  direction: vec3f,
  inverse: vec3f,
  near: f32,
  far: f32,
  // Blocks of voxels up to `blur.x + blur.y * t` wide count as solid if they hold any voxel.
  blur: vec2f,
  finest: u32,
  // The ray begins on the section plane.
  isCut: bool,
}

// A voxel with the index of its leaf, or the corner of a node with its own index.
struct Visit {
  voxel: vec3i,
  index: u32,
  level: u32,
  // The axis of the face through which the ray came in.
  axis: u32,
  near: f32,
  length: f32,
}

struct Span {
  near: f32,
  far: f32,
  axis: u32,
}

// A place on the ray within one upper node. `t` counts from `start`, which is near enough for float32 to be exact.
struct Cursor {
  start: vec3f,
  t: f32,
  voxel: vec3i,
  axis: u32,
}

var<storage, read> tiles: array<TileNode>;
var<private> walk: Walk;
var<private> cursor: Cursor;

fn beginWalk(ray: Ray, near: f32, far: f32) {
  let direction = grid.toVoxels * ray.direction / entryWidth();
  let least = largest(abs(direction)) * 1e-12;
  walk.origin = grid.toVoxels * ray.origin / entryWidth();
  walk.direction = select(direction, vec3f(least), abs(direction) < vec3f(least));
  walk.inverse = 1.0 / walk.direction;
  walk.near = near;
  walk.far = far;

  let approach = dot(ray.direction, grid.section.xyz);
  let room = grid.section.w - dot(ray.origin, grid.section.xyz);
  let crossing = room / max(abs(approach), 1e-20);
  walk.isCut = approach < 0.0 && -crossing > near;
  if (walk.isCut) { walk.near = -crossing; }
  if (approach >= 0.0 && any(grid.section.xyz != vec3f())) { walk.far = min(far, crossing); }
}

// The outward direction of the face across `axis` that the ray enters.
fn faceEntered(axis: u32) -> vec3f {
  return select(vec3f(), -sign(walk.direction), axisMask(axis));
}

fn cutFace() -> vec3f {
  return grid.section.xyz * grid.toView / largest(grid.widths);
}

// From the camera up to whatever hides the rest. An orthographic camera also sees behind itself.
fn beginPixelWalk(pixel: vec2u) {
  beginWalk(rayThrough(pixel), select(0.0, -FAR, view.orthographic != 0u), solidDepth(indexOf(pixel)));
}

fn spanOf(origin: vec3f, low: vec3f, high: vec3f) -> Span {
  let a = (low - origin) * walk.inverse;
  let b = (high - origin) * walk.inverse;
  let entries = min(a, b);
  let near = largest(entries);
  return Span(near, smallest(max(a, b)), select(select(2u, 1u, entries.y == near), 0u, entries.x == near));
}

fn blurAt(t: f32) -> f32 {
  return walk.blur.x + walk.blur.y * max(t, 0.0);
}

// Never backwards, whatever the rounding, so that every walk ends.
fn moveCursor(t: f32, axis: u32, low: vec3i, high: vec3i) {
  let reached = clamp(vec3i(floor(cursor.start + walk.direction * t)), low, high);
  cursor.voxel = select(max(cursor.voxel, reached), min(cursor.voxel, reached), walk.direction < vec3f());
  cursor.t = max(cursor.t, t);
  cursor.axis = axis;
}

// Moves on to the box of a node's voxels, and returns the t at which the ray leaves it.
fn enterBox(low: vec3i, high: vec3i) -> f32 {
  let span = spanOf(cursor.start, vec3f(low), vec3f(high + 1));
  if (any(low > high) || span.near >= span.far) { return -FAR; }
  if (span.near > cursor.t) { moveCursor(span.near, span.axis, low, high); }
  return span.far;
}

// The t at which the ray crosses each far face of the aligned cube around the cursor.
fn exitsOf(level: u32) -> vec3f {
  let last = vec3i((1 << level) - 1);
  let faces = select((cursor.voxel | last) + 1, cursor.voxel & ~last, walk.direction < vec3f());
  return (vec3f(faces) - cursor.start) * walk.inverse;
}

fn leaveCube(level: u32) {
  let exits = exitsOf(level);
  let t = smallest(exits);
  let axis = select(select(2u, 1u, exits.y == t), 0u, exits.x == t);
  let last = vec3i((1 << level) - 1);
  let low = cursor.voxel & ~last;
  moveCursor(t, axis, low, low | last);
  cursor.voxel = select(cursor.voxel, select((low | last) + 1, low - 1, walk.direction < vec3f()), axisMask(axis));
}

// The slot of some active voxel between two corners within a leaf, or NONE.
fn voxelWithin(leaf: u32, low: vec3i, high: vec3i) -> u32 {
  let rectangle = slabRectangle(low.yz, high.yz);
  for (var x = u32(low.x); x <= u32(high.x); x++) {
    let slab = treeLeaves[leaf].slabs[x] & rectangle;
    if (!isZero64(slab)) { return x * 64u + 63u - leadingZeros64(slab); }
  }
  return NONE;
}

// Some leaf of a lower node in the aligned cube of this level around the cursor, or NONE.
fn leafAround(lower: u32, level: u32) -> u32 {
  if (!BLURS || level <= LEAF_LEVEL) {
    let slot = slotOf(cellOf(cursor.voxel), 4u);
    return childIndex(treeLowers[lower].children[slot >> 5u], slot);
  }
  let width = 1u << (level - LEAF_LEVEL);
  let low = vec3u(cellOf(cursor.voxel)) & vec3u(16u - width);
  // A word holds two rows along z.
  let rows = (((1u << width) - 1u) << low.z) * 0x10001u;
  for (var x = low.x; x < low.x + width; x++) {
    for (var y = low.y; y < low.y + width; y += 2u) {
      let word = treeLowers[lower].children[x * 8u + y / 2u];
      if ((word.x & rows) != 0u) { return childIndex(word, firstTrailingBit(word.x & rows)); }
    }
  }
  return NONE;
}

// The same for the lower nodes of an upper node.
fn lowerAround(upper: u32, level: u32) -> u32 {
  if (!BLURS || level == LOWER_LEVEL) {
    let slot = slotOf(cursor.voxel >> vec3u(LOWER_LEVEL), 5u);
    return childIndex(treeRoot.uppers[upper].children[slot >> 5u], slot);
  }
  let width = 1u << (level - LOWER_LEVEL);
  let low = vec3u(cursor.voxel >> vec3u(LOWER_LEVEL)) & vec3u(32u - width);
  let row = ((1u << width) - 1u) << low.z;
  for (var n = 0u; n < width * width; n++) {
    let word = treeRoot.uppers[upper].children[(low.x + n / width) * 32u + low.y + n % width];
    if ((word.x & row) != 0u) { return childIndex(word, firstTrailingBit(word.x & row)); }
  }
  return NONE;
}

// The level of the cubes that count as solid at this much blur.
fn detailFor(blur: f32) -> u32 {
  if (!BLURS) { return 0u; }
  return firstLeadingBit(u32(clamp(blur, 1.0, 2048.0)));
}

fn anyVoxelOf(leaf: u32) -> vec3i {
  return treeLeaves[leaf].origin + childAt(voxelWithin(leaf, vec3i(), vec3i(7)), 3u);
}

fn walkUpper(upper: u32) -> bool {
  let base = treeRoot.uppers[upper].tile << vec3u(UPPER_LEVEL);
  let origin = walk.origin - entryFromEye(base);
  let boxMin = select(treeRoot.uppers[upper].boxMin, base, VISITS_NODES);
  let boxMax = select(treeRoot.uppers[upper].boxMax, base + 4095, VISITS_NODES);
  let blur = blurAt(largest(abs(vec3f(boxMin - base) - origin)) * smallest(abs(walk.inverse)));
  let rounding = vec3i((1 << detailFor(blur)) - 1);
  let low = (boxMin & ~rounding) - base;
  let high = (boxMax | rounding) - base;

  // A tile smaller than a pixel would slip between the rays, so it is drawn a pixel wide.
  let isSpeck = BLURS && blur > 4096.0;
  let margin = select(0.0, blur * 0.5 - 1024.0, isSpeck);
  let span = spanOf(origin, vec3f(low) - margin, vec3f(high + 1) + margin);
  let entry = max(span.near, walk.near);
  if (entry >= min(span.far, walk.far)) { return false; }
  if (isSpeck) {
    let leaf = treeLowers[treeRoot.uppers[upper].firstLower].firstLeaf;
    return visit(Visit(anyVoxelOf(leaf), leaf, 0u, span.axis, entry, 0.0));
  }
  if (VISITS_NODES) {
    if (visit(Visit(base, upper, UPPER_LEVEL, span.axis, entry, 0.0))) { return true; }
    if (walk.finest == UPPER_LEVEL) { return false; }
  }

  let start = clamp(origin + walk.direction * entry, vec3f(low), vec3f(high + 1));
  cursor = Cursor(start, 0.0, clamp(vec3i(floor(start)), low, high), span.axis);
  let end = walk.far - entry;
  var lower = NONE;
  var leaf = NONE;
  var lowerEnd = 0.0;
  var leafEnd = 0.0;
  // The level of the cube just left. The nodes above it are still known.
  var crossed = UPPER_LEVEL;
  while (cursor.t < end && all(cursor.voxel >= low) && all(cursor.voxel <= high)) {
    let detail = detailFor(blurAt(entry + cursor.t));
    let coarse = vec3i((1 << detail) - 1);
    var found = NONE;
    var voxel: vec3i;

    var level = max(detail, LOWER_LEVEL);
    if (crossed >= LOWER_LEVEL || detail >= LOWER_LEVEL) {
      lower = lowerAround(upper, level);
      lowerEnd = -FAR;
      if (lower != NONE && VISITS_NODES) {
        if (visit(Visit(treeLowers[lower].origin, lower, LOWER_LEVEL, cursor.axis, entry + cursor.t, 0.0))) { return true; }
        lowerEnd = select(FAR, -FAR, walk.finest == LOWER_LEVEL);
      } else if (BLURS && lower != NONE && detail >= LOWER_LEVEL) {
        found = treeLowers[lower].firstLeaf;
        voxel = anyVoxelOf(found);
      } else if (lower != NONE) {
        lowerEnd = enterBox(max((treeLowers[lower].boxMin - base) & ~coarse, low), min((treeLowers[lower].boxMax - base) | coarse, high));
      }
    }

    if (cursor.t < lowerEnd) {
      level = max(detail, LEAF_LEVEL);
      if (crossed >= LEAF_LEVEL) {
        leaf = leafAround(lower, level);
        leafEnd = -FAR;
        if (leaf != NONE && (VISITS_NODES || (BLURS && detail >= LEAF_LEVEL))) {
          found = leaf;
          voxel = treeLeaves[leaf].origin;
          if (!VISITS_NODES) { voxel = anyVoxelOf(leaf); }
        } else if (leaf != NONE) {
          let corner = cursor.voxel & vec3i(~7);
          let extent = treeLeaves[leaf].extent;
          leafEnd = enterBox(max((corner + extentMin(extent)) & ~coarse, low), min((corner + extentMax(extent)) | coarse, high));
        }
      }
      if (!VISITS_NODES && cursor.t < leafEnd) {
        level = min(detail, LEAF_LEVEL);
        var slot = slotOf(cursor.voxel, 3u);
        if (BLURS && level > 0u) {
          let within = coarse & vec3i(7);
          slot = voxelWithin(leaf, max(cursor.voxel & ~within, low) & vec3i(7), min(cursor.voxel | within, high) & vec3i(7));
        } else if (((treeLeaves[leaf].slabs[slot >> 6u][(slot >> 5u) & 1u] >> (slot & 31u)) & 1u) == 0u) {
          slot = NONE;
        }
        if (slot != NONE) { found = leaf; }
        voxel = base + (cursor.voxel & vec3i(~7)) + childAt(slot, 3u);
      }
    }

    let before = cursor;
    leaveCube(level);
    if (found != NONE && before.t < end) {
      if (visit(Visit(voxel, found, level, before.axis, entry + before.t, min(cursor.t, end) - before.t))) { return true; }
    }
    let changed = before.voxel ^ cursor.voxel;
    crossed = firstLeadingBit(u32(changed.x | changed.y | changed.z));
  }
  return false;
}

fn walkTree() {
  let backwards = vec3u(walk.direction < vec3f());
  let octant = dot(backwards, vec3u(1u, 2u, 4u));
  var node = 0u;
  while (node != NONE) {
    let low = entryFromEye(tiles[node].low << vec3u(UPPER_LEVEL));
    let high = entryFromEye(tiles[node].high << vec3u(UPPER_LEVEL)) + 4096.0;
    let reach = largest(max(abs(low - walk.origin), abs(high - walk.origin)));
    // Wide enough for specks, and for the rounding of distant corners.
    let margin = blurAt(reach * smallest(abs(walk.inverse))) + reach * 1e-6;
    let span = spanOf(walk.origin, low - margin, high + margin);
    if (max(span.near, walk.near) <= min(span.far, walk.far)) {
      if (any(tiles[node].low != tiles[node].high)) {
        node = tiles[node].child + backwards[tiles[node].axis];
        continue;
      }
      if (walkUpper(tiles[node].child)) { return; }
    }
    node = tiles[node].after[octant];
  }
}
