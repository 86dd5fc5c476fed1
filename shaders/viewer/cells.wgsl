// Interpolates a value for each cell of a medium. Include it "as" a name.
#include "viewer/medium.wgsl"
#include "viewer/near.wgsl"

var<storage, read> $Cells: array<vec2f>;

fn $At(place: vec3f) -> vec2f {
  var sum = vec2f();
  for (var n = 0u; n < 8u; n++) {
    let corner = cornerOf(vec3i(), place, n);
    sum += $Cells[cellIndex(vec3u(clamp(corner.voxel, vec3i(), vec3i(medium.cells) - 1)))] * corner.weight;
  }
  return sum;
}
