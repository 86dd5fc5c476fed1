// Replaces each voxel's offset to the nearest source voxel by that voxel's rank.
#include "tree/channels/borrowed.wgsl"
#include "tree/channels/each-voxel.wgsl"
#include "tree/channels/find-near.wgsl" as source
#include "tree/channels/offsets.wgsl"

struct Params {
  shift: vec3i,
}

var<uniform> params: Params;
var<storage, read_write> nearest: array<u32>;

fn visitVoxel(voxel: vec3i, rank: u32) {
  // The search may have covered only a part of the source, so a voxel's own place is asked first.
  var found = sourceFindNear(voxel + params.shift);
  if (found == NONE && nearest[rank] != NONE) {
    found = sourceFindNear(voxel + params.shift + unpackOffset(nearest[rank])) | BORROWED;
  }
  nearest[rank] = found;
}
