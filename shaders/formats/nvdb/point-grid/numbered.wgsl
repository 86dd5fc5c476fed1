// A point with its record number, from a chunk in file order or from one that shaders/formats/nvdb/point-grid/regroup.wgsl wrote.
#include "ops/points/points.wgsl"

override REGROUPED: bool;

struct Numbered {
  point: StoredPoint,
  record: u32,
}

fn loadNumbered(index: u32) -> Numbered {
  if (!REGROUPED) { return Numbered(loadPoint(index), chunk.firstRecord + index); }
  if (FORMAT != FLOAT64_POINTS) { return Numbered(StoredPoint(vec3u(), positions[index].xyz), positions[index].w); }
  let high = positions[index * 2u];
  return Numbered(StoredPoint(positions[index * 2u + 1u].xyz, high.xyz), high.w);
}
