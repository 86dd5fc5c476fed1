// Casts an array of rays at a NanoVDB grid, and overwrites each with its hit.
#include "gpu/dispatch.wgsl"
#include "formats/nvdb/accessor.wgsl"

struct Params {
  count: u32,
}

struct Cast {
  // The voxel that the origin counts from, and then the one that was hit.
  ijk: vec3i,
  // How far the ray goes, and then how far it went, or -1.
  t: f32,
  origin: vec3f,
  // And then the normal.
  direction: vec3f,
}

var<uniform> params: Params;
var<storage, read> nanovdb: array<u32>;
var<storage, read_write> casts: array<Cast>;

@compute @workgroup_size(GROUP)
fn castRays(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index >= params.count) { return; }
  let grid = nanovdbGrid(0u);
  let given = casts[index];
  let hit = nanovdbRaycast(grid, nanovdbRayNear(grid, given.ijk, given.origin, given.direction, 0.0, given.t));
  casts[index] = Cast(hit.ijk, select(-1.0, hit.t, hit.isHit), given.origin, hit.normal);
}
