#include "ops/level-set/keep.wgsl"

fn isKept(origin: vec3i) -> bool {
  return true;
}
