// The plane under the scene.
#include "viewer/view.wgsl"

struct Ground {
  // Under the middle of the scene.
  centre: vec3f,
  // Where it has faded out. Zero for no ground.
  radius: f32,
  // A crossing of the widest lines.
  crossing: vec3f,
  // Of the finest lines. Two more sets are each ten times as far apart.
  spacing: f32,
}

var<uniform> ground: Ground;

fn groundFade(position: vec3f) -> f32 {
  return 1.0 - smoothstep(0.3, 1.0, length(position - ground.centre) / ground.radius);
}

// Seen only from above, so that it never hides anything.
fn groundDepth(ray: Ray) -> f32 {
  let descent = dot(ray.direction, view.zenith);
  if (ground.radius == 0.0 || descent > -1e-4) { return FAR; }
  let depth = dot(ground.centre - ray.origin, view.zenith) / descent;
  let isAhead = depth > 0.0 || view.orthographic != 0u;
  return select(FAR, depth, isAhead && groundFade(pointOn(ray, depth)) > 0.0);
}

fn groundLines(pixel: vec2u, depth: f32) -> f32 {
  let ray = rayThrough(pixel);
  let descent = dot(ray.direction, view.zenith);
  let alongX = view.right - ray.direction * dot(view.right, view.zenith) / descent;
  let alongY = view.up - ray.direction * dot(view.up, view.zenith) / descent;
  let perPixel = sqrt(alongX * alongX + alongY * alongY) * footprint(depth) + 1e-20;
  let position = pointOn(ray, depth) - ground.crossing;
  var lines = 0.0;
  var spacing = ground.spacing;
  for (var n = 0; n < 3; n++) {
    let apart = abs(fract(position / spacing + 0.5) - 0.5) * spacing / perPixel;
    // A set of lines grows stronger as it spreads out, so zooming never makes one jump.
    let strength = smoothstep(vec3f(2.0), vec3f(8.5), log2(spacing / (perPixel * view.pixelRatio)));
    lines = max(lines, largest(saturate(0.5 + 0.5 * view.pixelRatio - apart) * strength * (1.0 - view.zenith)));
    spacing *= 10.0;
  }
  return lines;
}
