// Finds the pieces of each leaf by flooding its mask, a slab at a time.
#include "ops/islands/pieces.wgsl"

var<private> unvisited: array<Slab, 8>;
var<private> piece: array<Slab, 8>;

@compute @workgroup_size(GROUP)
fn countLabelWords(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id);
  if (leaf < islands.leafCount) { firstLabelWord[islands.firstLeaf + leaf] = (sourceVoxelCount(leaf) % 512u + 3u) / 4u; }
}

fn grownAlongZ(slab: Slab) -> Slab {
  return slab | ((slab << vec2u(1u)) & vec2u(0xfefefefeu)) | ((slab >> vec2u(1u)) & vec2u(0x7f7f7f7fu));
}

fn grownAlongY(slab: Slab) -> Slab {
  return slab | (slab << vec2u(8u)) | (slab >> vec2u(8u)) | vec2u(slab.y << 24u, slab.x >> 24u);
}

// The slab and the voxels that differ from its own on at most this many of y and z.
fn grown(slab: Slab, axes: u32) -> Slab {
  if (axes == 0u) { return slab; }
  if (axes == 1u) { return grownAlongY(slab) | grownAlongZ(slab); }
  return grownAlongY(grownAlongZ(slab));
}

// Moves the piece that holds the seed from `unvisited` to `piece`, and returns its slabs as bits.
fn flood(seedX: u32, seed: Slab) -> u32 {
  piece[seedX] = seed;
  unvisited[seedX] &= ~seed;
  var touched = 0u;
  var waiting = 1u << seedX;
  while (waiting != 0u) {
    let x = firstTrailingBit(waiting);
    waiting &= waiting - 1u;
    touched |= 1u << x;
    var slab = piece[x];
    let within = slab | unvisited[x];
    var before = Slab();
    while (any(slab != before)) {
      before = slab;
      slab = grown(slab, AXES) & within;
    }
    piece[x] = slab;
    unvisited[x] = within & ~slab;
    let across = grown(slab, AXES - 1u);
    for (var beside = select(x - 1u, 1u, x == 0u); beside <= min(x + 1u, 7u); beside += 2u) {
      let reached = across & unvisited[beside];
      if (isZero64(reached)) { continue; }
      piece[beside] |= reached;
      unvisited[beside] &= ~reached;
      waiting |= 1u << beside;
    }
  }
  return touched;
}

// Also empties `piece`. The labels start as zeroes, so the first piece writes none.
fn labelPiece(leaf: u32, label: u32, touched: u32) {
  for (var slabs = touched; slabs != 0u; slabs &= slabs - 1u) {
    let x = firstTrailingBit(slabs);
    for (var bits = select(piece[x], Slab(), label == 0u); !isZero64(bits); bits = withoutLowestBit(bits)) {
      let number = numberInLeaf(leaf, x * 64u + lowestBit(bits));
      labels[firstLabelWord[islands.firstLeaf + leaf] + number / 4u] |= label << (number % 4u * 8u);
    }
    piece[x] = Slab();
  }
}

@compute @workgroup_size(GROUP)
fn floodLeaves(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id);
  if (leaf >= islands.leafCount) { return; }
  if (sourceVoxelCount(leaf) == 512u) {
    firstPiece[islands.firstLeaf + leaf] = 1u;
    return;
  }
  unvisited = sourceLeaves[leaf].slabs;
  var count = 0u;
  var x = 0u;
  while (x < 8u) {
    let slab = unvisited[x];
    if (isZero64(slab)) {
      x++;
      continue;
    }
    labelPiece(leaf, count, flood(x, slab ^ withoutLowestBit(slab)));
    count++;
  }
  firstPiece[islands.firstLeaf + leaf] = count;
}
