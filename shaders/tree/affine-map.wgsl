// An affine map of indices in fixed point, so that every GPU agrees. See `affineMap`.
#include "gpu/uint64.wgsl"

// Each row has the factors for x, y and z, then the image of `start`. No index below `start` may be mapped.
struct AffineMap {
  start: vec3i,
  wholes: array<vec4u, 3>,
  fractions: array<vec4u, 3>,
}

struct Mapped {
  whole: vec3i,
  fraction: vec3u,
}

fn mapRow(steps: vec3u, wholes: vec4u, fractions: vec4u) -> vec2u {
  var sum = vec2u(fractions.w, wholes.w + dot(steps, wholes.xyz));
  sum = add64(sum, multiplyWide(steps.x, fractions.x));
  sum = add64(sum, multiplyWide(steps.y, fractions.y));
  return add64(sum, multiplyWide(steps.z, fractions.z));
}

fn mapAffine(map: AffineMap, index: vec3i) -> Mapped {
  let steps = vec3u(index - map.start);
  let x = mapRow(steps, map.wholes[0], map.fractions[0]);
  let y = mapRow(steps, map.wholes[1], map.fractions[1]);
  let z = mapRow(steps, map.wholes[2], map.fractions[2]);
  return Mapped(vec3i(vec3u(x.y, y.y, z.y)), vec3u(x.x, y.x, z.x));
}
