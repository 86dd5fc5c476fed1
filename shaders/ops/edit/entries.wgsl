// Filters a layer's voxels or tiles one by one. The including file defines `fn isKept(lowest: vec3i) -> bool`, which is
// given the lowest voxel of each.
#include "ops/edit/mapping.wgsl"
#include "tree/sets/filter-each.wgsl"

struct Entries {
  spanBits: u32,
}

var<uniform> entries: Entries;
var<uniform> mapping: Mapping;

fn isEntryKept(entry: vec3i) -> bool {
  return isKept(entry << vec3u(entries.spanBits));
}
