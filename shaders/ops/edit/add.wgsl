// Feeds the builder with the voxels that a stroke adds and no later one erases. The source holds those that none erases.
#include "tree/build/mark.wgsl"
#include "ops/edit/strokes.wgsl"
#include "tree/tree.wgsl" as source

struct Params {
  runCount: u32,
  groupsPerRun: u32,
  leafCount: u32,
}

var<uniform> params: Params;
var<storage, read_write> leaves: array<Leaf>;

@compute @workgroup_size(GROUP)
fn markReached(@builtin(global_invocation_id) id: vec3u) {
  let threads = params.groupsPerRun * GROUP;
  let index = threadIndex(id) / threads;
  if (index >= params.runCount) { return; }
  let run = runs[index];
  let brush = brushes[run.brush];
  if (brush.action != ADD) { return; }
  let map = mappings[run.brush];
  let size = vec3u(cellOf(run.boxMax) - cellOf(run.boxMin) + 1);
  for (var i = threadIndex(id) % threads; i < size.x * size.y * size.z; i += threads) {
    let cell = cellOf(run.boxMin) + vec3i(vec3u(i / size.z / size.y, i / size.z % size.y, i % size.z));
    let low = frameBox(map, max(cell * 8, run.boxMin)).low;
    let high = frameBox(map, min(cell * 8 + 7, run.boxMax)).high;
    for (var stamp = 0u; stamp < run.stampCount; stamp++) {
      if (stampReaches(brush, stamps[run.firstStamp + stamp], low, high)) {
        markLeaf(cell);
        break;
      }
    }
  }
}

// Apart from `addSlabs`, as one kernel would need more buffers than WebGPU promises.
@compute @workgroup_size(GROUP)
fn copySlabs(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id) / 8u;
  let x = id.x % 8u;
  if (leaf < params.leafCount) { leaves[leaf].slabs[x] = sourceSlab(sourceFindLeaf(cellOf(leaves[leaf].origin)), x); }
}

@compute @workgroup_size(GROUP)
fn addSlabs(@builtin(global_invocation_id) id: vec3u) {
  let leaf = threadIndex(id) / 8u;
  let x = id.x % 8u;
  if (leaf >= params.leafCount) { return; }
  let origin = leaves[leaf].origin;
  let near = entriesNear(origin);
  if (near.x == near.y) { return; }
  var slab = leaves[leaf].slabs[x];
  var undecided = ~slab;
  for (var entry = near.y; entry > near.x && !isZero64(undecided); entry--) {
    let run = entries[entry - 1u].y;
    let covered = coveredBy(run, ADD | ERASE, origin, x, undecided);
    if (brushes[runs[run].brush].action == ADD) { slab |= covered; }
    undecided &= ~covered;
  }
  leaves[leaf].slabs[x] = slab;
}
