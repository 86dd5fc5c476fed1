// For each active voxel, its greatest depth in any sphere.
#include "ops/spheres/depth.wgsl"
#include "ops/spheres/sphere.wgsl"
#include "tree/tree.wgsl" as shells

// In voxels.
struct Params {
  radius: f32,
  band: f32,
}

var<uniform> params: Params;
var<storage, read_write> depths: array<atomic<u32>>;

fn depthAt(square: vec2u) -> u32 {
  if (less64(square, spheres.inner)) { return DEEPER_THAN_BAND; }
  // d - r = (d^2 - r^2) / (d + r) keeps its precision for a large radius.
  let isInside = less64(square, spheres.middle);
  let gap = toFloat(select(subtract64(square, spheres.middle), subtract64(spheres.middle, square), isInside));
  let distance = gap / (sqrt(toFloat(square)) + params.radius * f32(VOXEL)) / f32(VOXEL);
  return depthBits(select(distance, -distance, isInside), params.band);
}

fn visitRow(row: Row) {
  let steps = chordSteps(row, spheres.outer);
  var word = ChildWord();
  for (var step = steps.x; step <= steps.y; step++) {
    let voxel = row.voxel + vec3i(0, 0, step);
    let slot = slotOf(voxel, 3u);
    if (step == steps.x || (voxel.z & 7) == 0) { word = shellsVoxelWord(shellsFindLeaf(cellOf(voxel)), slot); }
    if (word.x == 0u) { step += ~voxel.z & 7; }
    let rank = childIndex(word, slot);
    if (rank == NONE) { continue; }
    let depth = depthAt(squareAt(row, step));
    if (depth > atomicLoad(&depths[rank])) { atomicMax(&depths[rank], depth); }
  }
}
