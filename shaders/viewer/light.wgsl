// Lights the picture from its depths, which treats voxels of every grid and points alike.
#include "viewer/ground.wgsl"

const TAU = 6.2831853;

struct Params {
  skyEdge: vec3f,
  taps: u32,
  skyCentre: vec3f,
  groundShadow: f32,
  lineColor: vec4f,
  cropMin: vec3f,
  cropMax: vec3f,
  // Zero leaves the sky clear, for a picture that goes into another scene.
  skyOpacity: f32,
}

struct Surroundings {
  normal: vec3f,
  openness: f32,
  sun: f32,
}

var<uniform> params: Params;
var<storage, read_write> surroundings: array<vec2u>;
// The mean of the samples so far, in 16-bit premultiplied sRGB.
var<storage, read_write> picture: array<vec2u>;

fn neighbourOf(pixel: vec2u, step: vec2i) -> vec2u {
  return vec2u(clamp(vec2i(pixel) + step, vec2i(), vec2i(view.size) - 1));
}

fn depthAt(pixel: vec2u) -> f32 {
  return pixels[indexOf(pixel)].depth;
}

// The change in depth for each pixel along `step`, in pixel widths, from whichever sides are on the same surface.
fn slopeAlong(pixel: vec2u, depth: f32, step: vec2i) -> f32 {
  let scale = footprint(depth) * length(vec2f(step));
  let sides = vec2f(depthAt(neighbourOf(pixel, step)) - depth, depth - depthAt(neighbourOf(pixel, -step)));
  let slopes = clamp(sides, vec2f(-1e3 * scale), vec2f(1e3 * scale)) / scale;
  let weights = 1.0 / (9.0 + slopes * slopes);
  return dot(slopes * weights, weights) / (dot(weights, weights) + 1e-6);
}

// How far a pixel's own normal is to be trusted, from 0 to 1.
fn sharpnessOf(shown: Pixel) -> f32 {
  return select(detailOf(voxelPixelsOf(shown)), 1.0, (shown.tag & (CUT | SMOOTH)) != 0u);
}

fn normalAt(pixel: vec2u, shown: Pixel, ray: Ray) -> vec3f {
  if (layerOf(shown.tag) == GROUND) { return view.zenith; }
  let face = surfaceNormal(shown);
  let detail = sharpnessOf(shown);
  if (detail == 1.0) { return face; }
  // Several voxels wide, to see past their steps.
  let reach = i32(max(2.0 * voxelPixelsOf(shown), 2.0 + view.pixelRatio));
  let alongX = view.right + ray.direction * slopeAlong(pixel, shown.depth, vec2i(reach, 0));
  let alongY = view.up + ray.direction * slopeAlong(pixel, shown.depth, vec2i(0, -reach));
  return normalize(mix(normalize(cross(alongX, alongY)), face, detail) + 1e-4);
}

// The share of the sky that what stands around a pixel leaves open, at every scale up to a tenth of the picture.
fn opennessAt(pixel: vec2u, position: vec3f, normal: vec3f, width: f32) -> f32 {
  // The pattern repeats every three pixels, which is what `shade` averages over.
  let noise = fract(f32((pixel.x % 3u) * 3u + pixel.y % 3u) * (4.0 / 9.0) + f32(view.sampleIndex) * 0.618034);
  var hidden = 0.0;
  for (var tap = 0u; tap < params.taps; tap++) {
    let along = (f32(tap) + noise) / f32(params.taps);
    let radius = 3.0 + along * along * 0.1 * f32(view.size.y);
    let angle = f32(tap) * 2.399963 + (noise * 4.0 + f32(view.sampleIndex) * 0.381) * TAU;
    let other = neighbourOf(pixel, vec2i(radius * vec2f(cos(angle), sin(angle))));
    let depth = depthAt(other);
    if (depth == FAR) { continue; }
    let towards = (pointOn(rayThrough(other), depth) - position) / (radius * width);
    let squared = dot(towards, towards) + 1e-4;
    hidden += saturate(dot(towards, normal) * inverseSqrt(squared) - 0.12) / (1.0 + squared * 0.02);
  }
  return 1.0 / (1.0 + 4.5 * hidden / f32(params.taps));
}

@compute @workgroup_size(TILE, TILE)
fn survey(@builtin(global_invocation_id) id: vec3u) {
  let pixel = pixelOf(id);
  if (isOutside(pixel)) { return; }
  let shown = pixels[indexOf(pixel)];
  if (layerOf(shown.tag) == SKY) { return; }
  let ray = rayThrough(pixel);
  let normal = normalAt(pixel, shown, ray);
  let openness = opennessAt(pixel, pointOn(ray, shown.depth), normal, footprint(shown.depth));
  let sun = f32((shown.tag & SHADOWED) == 0u);
  surroundings[indexOf(pixel)] = vec2u(pack4x8snorm(vec4f(normal, 0.0)), pack2x16unorm(vec2f(openness, sun)));
}

// The mean over the neighbours that lie on the same surface.
fn smoothed(pixel: vec2u, depth: f32) -> Surroundings {
  var normal = vec3f();
  var light = vec3f();
  let tolerance = 12.0 * footprint(depth);
  for (var n = 0; n < 9; n++) {
    let other = neighbourOf(pixel, vec2i(n % 3 - 1, n / 3 - 1));
    if (abs(depthAt(other) - depth) > tolerance) { continue; }
    let packed = surroundings[indexOf(other)];
    normal += unpack4x8snorm(packed.x).xyz;
    light += vec3f(unpack2x16unorm(packed.y), 1.0);
  }
  return Surroundings(normalize(normal + 1e-4), light.x / light.z, light.y / light.z);
}

// Eye-dome lighting: darkens what lies just behind an edge, which keeps thin and scattered things apart.
fn edgeLight(pixel: vec2u, depth: f32) -> f32 {
  let reach = max(i32(view.pixelRatio + 0.5), 1);
  var recess = 0.0;
  for (var n = 0; n < 2; n++) {
    let step = vec2i(n, 1 - n) * reach;
    let sides = vec2f(depthAt(neighbourOf(pixel, step)), depthAt(neighbourOf(pixel, -step)));
    let ahead = select(depth - sides, vec2f(), sides == vec2f(FAR));
    recess += smoothstep(4.0, 40.0, (ahead.x + ahead.y) / footprint(depth));
  }
  return 1.0 - 0.22 * recess;
}

fn surfaceColor(pixel: vec2u, shown: Pixel) -> vec3f {
  let around = smoothed(pixel, shown.depth);
  let own = unpack4x8snorm(surroundings[indexOf(pixel)].x).xyz;
  let normal = normalize(mix(around.normal, own, sharpnessOf(shown)) + 1e-4);
  let albedo = unpack4x8unorm(shown.albedo);
  let sky = mix(vec3f(0.26, 0.245, 0.25), vec3f(0.5, 0.53, 0.6), dot(normal, view.zenith) * 0.5 + 0.5);
  // A lamp at the camera keeps undersides and insides readable.
  let lamp = 0.2 * saturate(dot(normal, normalize(view.right * 0.5 - view.forward)));
  let sun = vec3f(0.78, 0.7, 0.57) * saturate(dot(normal, view.sun)) * mix(0.12, 1.0, around.sun);
  let light = ((sky + lamp) * around.openness + sun * mix(around.openness, 1.0, 0.6)) * albedo.a;
  // A sheen brings out the curvature of a smooth surface.
  let halfway = normalize(view.sun - normalize(rayThrough(pixel).direction));
  let sheen = select(0.0, 0.2, (shown.tag & (CUT | SMOOTH)) == SMOOTH) * pow(max(dot(normal, halfway), 1e-3), 28.0) * around.sun;
  let linear = pow(albedo.rgb + 1e-5, vec3f(2.2)) * light * edgeLight(pixel, shown.depth) * 1.25 + sheen;
  // A soft shoulder, so that white in sunlight keeps its shape.
  let compressed = min(linear, vec3f(0.7)) + 0.3 * (1.0 - exp(min(0.7 - linear, vec3f()) / 0.3));
  return pow(compressed + 1e-6, vec3f(1.0 / 2.2));
}

fn skyColor(pixel: vec2u) -> vec3f {
  let place = vec2f(pixel) / vec2f(view.size);
  return mix(params.skyCentre, params.skyEdge, smoothstep(0.0, 0.85, length((place - vec2f(0.5, 0.55)) * vec2f(0.9, 1.1))));
}

@compute @workgroup_size(TILE, TILE)
fn shade(@builtin(global_invocation_id) id: vec3u) {
  let pixel = pixelOf(id);
  if (isOutside(pixel)) { return; }
  let index = indexOf(pixel);
  let shown = pixels[index];
  var color = skyColor(pixel);
  if (layerOf(shown.tag) != SKY) {
    let position = pointOn(rayThrough(pixel), shown.depth);
    if (layerOf(shown.tag) == GROUND) {
      let around = smoothed(pixel, shown.depth);
      let lined = mix(color, params.lineColor.rgb, params.lineColor.a * groundLines(pixel, shown.depth));
      let shadow = 1.0 - around.openness * mix(0.45, 1.0, around.sun) * unpack4x8unorm(shown.albedo).a;
      color = mix(color, lined * (1.0 - params.groundShadow * shadow), groundFade(position));
    } else {
      let lit = surfaceColor(pixel, shown);
      let slack = footprint(shown.depth) * max(voxelPixelsOf(shown), 1.0) * 0.5;
      let isCropped = any(position < params.cropMin - slack) || any(position > params.cropMax + slack);
      color = select(lit, mix(vec3f(dot(lit, LUMA)), color, 0.65), isCropped);
    }
  }
  let overlay = unpack4x8unorm(shown.overlay);
  let opacity = select(1.0, params.skyOpacity, layerOf(shown.tag) == SKY);
  let sample = overlay + vec4f(color, 1.0) * opacity * (1.0 - overlay.a);
  let before = vec4f(unpack2x16unorm(picture[index].x), unpack2x16unorm(picture[index].y));
  let mean = mix(before, sample, 1.0 / f32(view.sampleIndex + 1u));
  picture[index] = vec2u(pack2x16unorm(mean.rg), pack2x16unorm(mean.ba));
}
