// The camera and the pixels that every stage of a frame shares. View space has the world's axes, the eye at zero and
// the distance to the orbit's target as its unit, so float32 is enough wherever and however large the scene is.

const FAR = 1e30;
const TILE = 8u;
const LUMA = vec3f(0.3, 0.55, 0.15);

// What a pixel shows, in the upper bits of its tag. Grids are numbered from FIRST_GRID.
const SKY = 0u;
const GROUND = 1u;
const POINT = 2u;
const FIRST_GRID = 3u;
const LAYER_SHIFT = 8u;
// The lower bits: the grid's axis that the surface faces most, and flags.
const FACE_AXIS = 3u;
const CUT = 4u;
const SHADOWED = 8u;
// Towards greater indices.
const FACES_UP = 16u;
// The surface of a level set, and no face of a voxel.
const SMOOTH = 32u;
// Fog lies in front, and `voxel` holds the bits of its first, last and mean depth.
const FOGGED = 64u;

struct View {
  right: vec3f,
  // The width of a pixel at depth 1.
  pixelSize: f32,
  up: vec3f,
  orthographic: u32,
  forward: vec3f,
  // Counts the samples of a still picture.
  sampleIndex: u32,
  zenith: vec3f,
  // Pixels for each CSS pixel.
  pixelRatio: f32,
  sun: vec3f,
  // The position in pixels that lies straight ahead.
  centre: vec2f,
  size: vec2u,
  // The first row of this dispatch, and the row after its last.
  rows: vec2u,
}

struct Pixel {
  voxel: vec3i,
  depth: f32,
  tag: u32,
  // sRGB, with the share of ambient light that nearby voxels let in.
  albedo: u32,
  // Whatever translucent lies in front: premultiplied sRGB.
  overlay: u32,
  // See packShape.
  shape: u32,
}

// The point at parameter t has depth t.
struct Ray {
  origin: vec3f,
  direction: vec3f,
}

var<uniform> view: View;
var<storage, read_write> pixels: array<Pixel>;

fn pixelOf(id: vec3u) -> vec2u {
  return vec2u(id.x, id.y + view.rows.x);
}

fn isOutside(pixel: vec2u) -> bool {
  return pixel.x >= view.size.x || pixel.y >= view.rows.y;
}

fn indexOf(pixel: vec2u) -> u32 {
  return pixel.y * view.size.x + pixel.x;
}

fn layerOf(tag: u32) -> u32 {
  return tag >> LAYER_SHIFT;
}

// The normal in view space, and the width of a voxel on screen.
fn packShape(normal: vec3f, voxelPixels: f32) -> u32 {
  return pack4x8snorm(vec4f(normal, log2(max(voxelPixels, 1e-3)) / 8.0));
}

fn surfaceNormal(shown: Pixel) -> vec3f {
  return unpack4x8snorm(shown.shape).xyz;
}

fn voxelPixelsOf(shown: Pixel) -> f32 {
  return exp2(unpack4x8snorm(shown.shape).w * 8.0);
}

// The ground hides nothing.
fn solidDepth(index: u32) -> f32 {
  return select(pixels[index].depth, FAR, layerOf(pixels[index].tag) == GROUND);
}

fn rayThrough(pixel: vec2u) -> Ray {
  let screen = (vec2f(pixel) + 0.5 - view.centre) * view.pixelSize;
  let across = view.right * screen.x - view.up * screen.y;
  if (view.orthographic != 0u) { return Ray(across, view.forward); }
  return Ray(vec3f(), view.forward + across);
}

fn pointOn(ray: Ray, t: f32) -> vec3f {
  return ray.origin + ray.direction * t;
}

// The width of a pixel at a depth.
fn footprint(depth: f32) -> f32 {
  return view.pixelSize * select(max(depth, 1e-9), 1.0, view.orthographic != 0u);
}

fn axisMask(axis: u32) -> vec3<bool> {
  return vec3u(0u, 1u, 2u) == vec3u(axis);
}

// How far single voxels can be made out, from 0 to 1. Below that their faces and edges would only make moire.
fn detailOf(voxelPixels: f32) -> f32 {
  return smoothstep(1.5, 5.0, voxelPixels);
}

// Evenly spread over any few neighbouring pixels, and over the samples of one.
fn noiseAt(pixel: vec2u) -> f32 {
  let spatial = fract(52.9829189 * fract(dot(vec2f(pixel), vec2f(0.06711056, 0.00583715))));
  return fract(spatial + f32(view.sampleIndex) * 0.618034);
}

fn smallest(v: vec3f) -> f32 {
  return min(v.x, min(v.y, v.z));
}

fn largest(v: vec3f) -> f32 {
  return max(v.x, max(v.y, v.z));
}

// Puts a premultiplied colour over what is already in front of the pixel.
fn addOverlay(index: u32, color: vec4f) {
  if (color.a <= 0.0) { return; }
  pixels[index].overlay = pack4x8unorm(color + unpack4x8unorm(pixels[index].overlay) * (1.0 - color.a));
}
