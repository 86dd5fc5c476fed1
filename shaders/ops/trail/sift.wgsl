// What a change of voxels does to the points in them.
#include "ops/points/rank.wgsl"
#include "ops/points/record-bits.wgsl" as removed

// Some points have no voxel of their own: withheld ones, and those that a resampling left beside theirs. Such a point
// goes with the last of the voxels around it.
const ALONE = 0u;
const BESIDE = 1u;
const WITHIN = 2u;

var<storage, read_write> closeness: array<u32>;
var<storage, read> spared: array<u32>;
var<storage, read> colors: array<u32>;
var<storage, read_write> paint: array<u32>;

// By the mask and not by rank, which a grid of 2^32 voxels or more would wrap.
fn isActive(voxel: vec3i) -> bool {
  let slot = slotOf(voxel, 3u);
  let word = gridSlab(gridFindLeaf(cellOf(voxel)), slot >> 6u)[(slot >> 5u) & 1u];
  return ((word >> (slot & 31u)) & 1u) != 0u;
}

fn hasNeighbour(voxel: vec3i) -> bool {
  for (var n = 0; n < 27; n++) {
    if (isActive(voxel + vec3i(n / 9, n / 3 % 3, n % 3) - 1)) { return true; }
  }
  return false;
}

fn isPresent(index: u32) -> bool {
  return index < chunk.count && !removedHas(index);
}

@compute @workgroup_size(GROUP)
fn measureCloseness(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (!isPresent(index)) { return; }
  let voxel = voxelOf(loadPoint(index));
  closeness[index] = WITHIN;
  if (!isActive(voxel)) { closeness[index] = select(ALONE, BESIDE, hasNeighbour(voxel)); }
}

@compute @workgroup_size(GROUP)
fn removeDeserted(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (!isPresent(index) || closeness[index] == ALONE) { return; }
  let voxel = voxelOf(loadPoint(index));
  if (!isActive(voxel) && (closeness[index] == WITHIN || !hasNeighbour(voxel))) { removedAdd(index); }
}

@compute @workgroup_size(GROUP)
fn removeOutside(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (!isPresent(index) || ((spared[index >> 5u] >> (index & 31u)) & 1u) != 0u) { return; }
  if (!isActive(voxelOf(loadPoint(index)))) { removedAdd(index); }
}

// A colour of zero is a voxel that nothing painted.
@compute @workgroup_size(GROUP)
fn takePaint(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index >= chunk.count) { return; }
  let rank = rankOfPoint(loadPoint(index));
  if (rank != NONE && colors[rank] != 0u) { paint[index] = colors[rank]; }
}
