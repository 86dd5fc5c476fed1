// Writes or measures the triangles. A thread has a slab.
#include "ops/to-mesh/crossing.wgsl"
#include "ops/to-mesh/frame.wgsl"

var<storage, read> firstTriangles: array<u32>;
var<storage, read> shares: array<f32>;
var<storage, read_write> triangles: array<u32>;
// For each workgroup: the area, in the units of the frame's cofactors, and the volume in voxels.
var<storage, read_write> sums: array<vec2f>;

var<workgroup> laneSums: array<vec2f, GROUP>;

@compute @workgroup_size(GROUP)
fn writeTriangles(@builtin(global_invocation_id) id: vec3u) {
  let slab = threadIndex(id);
  if (slab / 8u >= blocking.count) { return; }
  let corners = cornersOf(slab);
  var first = firstTriangles[slab] * 3u;
  for (var rest = cutCubes(corners); !isZero64(rest); rest = withoutLowest(rest)) {
    let cube = caseOf(corners, lowestOf(rest));
    let count = triangleCountOf(cube) * 3u;
    for (var corner = 0u; corner < count; corner++) {
      let at = select(corner, count - 1u - corner, frame.isMirrored != 0u);
      triangles[first + at] = vertexOf(crossingAt(slab, lowestOf(rest), cube, corner));
    }
    first += count;
  }
}

fn pointOf(crossing: Crossing) -> vec3f {
  return vec3f(crossing.voxel) + vec3f(unitAlong(crossing.axis)) * shares[vertexOf(crossing)];
}

// The volume is the flux of (x, 0, 0) through the surface.
fn measureSlab(slab: u32) -> vec2f {
  let corners = cornersOf(slab);
  var sum = vec3f();
  for (var rest = cutCubes(corners); !isZero64(rest); rest = withoutLowest(rest)) {
    let cube = caseOf(corners, lowestOf(rest));
    for (var corner = 0u; corner < triangleCountOf(cube) * 3u; corner += 3u) {
      let a = pointOf(crossingAt(slab, lowestOf(rest), cube, corner));
      let b = pointOf(crossingAt(slab, lowestOf(rest), cube, corner + 1u));
      let c = pointOf(crossingAt(slab, lowestOf(rest), cube, corner + 2u));
      let area = cross(b - a, c - a) / 2.0;
      sum += vec3f(length(turned(frame.cofactors, area)), area.x * (a.x + b.x + c.x) / 3.0, area.x);
    }
  }
  return vec2f(sum.x, sum.y + sum.z * f32(blocks[slab / 8u].origin.x - frame.base.x));
}

@compute @workgroup_size(GROUP)
fn measureTriangles(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let slab = groupIndex(group) * GROUP + lane;
  var sum = vec2f();
  if (slab / 8u < blocking.count) { sum = measureSlab(slab); }
  laneSums[lane] = sum;
  workgroupBarrier();
  if (lane != 0u || slab / 8u >= blocking.count) { return; }
  for (var other = 1u; other < GROUP; other++) { sum += laneSums[other]; }
  sums[groupIndex(group)] = sum;
}
