// Draws points as small squares. Atomics have 32 bits, so one pass finds each pixel's nearest depth and a second its colour.
#include "gpu/dispatch.wgsl"
#include "ops/points/points.wgsl"
#include "viewer/view.wgsl"
#include "viewer/color.wgsl"
#include "viewer/splat-depth.wgsl"

struct Params {
  // From the voxels of the lattice that `chunk` was bound to, to view space.
  offset: vec3f,
  toView: mat3x3f,
  // Points with dot(position, section.xyz) above section.w are hidden.
  section: vec4f,
  // Brings points out in front of their own voxels.
  lift: f32,
  width: u32,
  // In groups of four points. One group in every `stride` is drawn.
  firstGroup: u32,
  groups: u32,
  stride: u32,
  // The pass is a uniform and not an override, so that both run the same code and round alike.
  colors: u32,
}

var<uniform> params: Params;
// Two words a pixel: nearness, then colour.
var<storage, read_write> splats: array<atomic<u32>>;

fn splatPoint(point: StoredPoint, index: u32) {
  if (index >= chunk.count || isSkipped(point)) { return; }
  let position = params.toView * (approximatePosition(point) + vec3f(chunk.centreVoxel)) + params.offset;
  let depth = dot(position, view.forward);
  if (dot(position, params.section.xyz) > params.section.w || (view.orthographic == 0u && depth < 1e-6)) { return; }
  let centre = view.centre + vec2f(dot(position, view.right), -dot(position, view.up)) / footprint(depth);
  let corner = floor(centre + 0.5 - 0.5 * f32(params.width));
  let first = vec2u(clamp(corner, vec2f(), vec2f(view.size)));
  let end = vec2u(clamp(corner + f32(params.width), vec2f(), vec2f(view.size)));
  let nearness = nearnessOf(depth - select(min(params.lift, depth * 0.5), params.lift, view.orthographic != 0u));
  for (var y = first.y; y < end.y; y++) {
    for (var x = first.x; x < end.x; x++) {
      let at = indexOf(vec2u(x, y)) * 2u;
      let nearest = atomicLoad(&splats[at]);
      if (params.colors == 0u) {
        if (nearness > nearest) { atomicMax(&splats[at], nearness); }
      } else if (nearness == nearest) {
        atomicMax(&splats[at + 1u], pack4x8unorm(vec4f(colorOf(index, dot(position, view.zenith), vec3i()), 1.0)));
      }
    }
  }
}

@compute @workgroup_size(GROUP)
fn splat(@builtin(global_invocation_id) id: vec3u) {
  let thread = threadIndex(id);
  if (thread >= params.groups) { return; }
  let share = params.firstGroup + thread;
  let group = share * params.stride + ((share * 0x9e3779b1u) >> 12u) % params.stride;
  if (group * 4u >= chunk.count) { return; }
  let points = loadFourPoints(group);
  splatPoint(points[0], group * 4u);
  splatPoint(points[1], group * 4u + 1u);
  splatPoint(points[2], group * 4u + 2u);
  splatPoint(points[3], group * 4u + 3u);
}
