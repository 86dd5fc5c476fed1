// Looks up a mesh's textures. A place counts 2^-16 of a texture's width and height.

const REPEAT = 0u;
const CLAMP = 1u;
const MIRROR = 2u;
// Of each texture: where its texels begin, its width and height, and how it wraps across and down.
const HEADER_WORDS = 5u;

// Three for each vertex: its texture's number plus one, or 0, and its place.
var<storage, read> places: array<i32>;
// The headers, and then the texels.
var<storage, read> texels: array<u32>;

fn textureOf(vertex: u32) -> u32 {
  return u32(places[vertex * 3u]);
}

fn placeOf(vertex: u32) -> vec2i {
  return vec2i(places[vertex * 3u + 1u], places[vertex * 3u + 2u]);
}

fn texelAlong(place: i32, size: u32, wrap: u32) -> u32 {
  let wrapped = select(place, ~place, wrap == MIRROR && (place & 0x10000) != 0) & 0xffff;
  return (u32(select(wrapped, clamp(place, 0, 0xffff), wrap == CLAMP)) * size) >> 16u;
}

// White where there is no texture.
fn texelAt(number: u32, place: vec2i) -> u32 {
  if (number == 0u) { return 0xffffffffu; }
  let header = (number - 1u) * HEADER_WORDS;
  let width = texels[header + 1u];
  let row = texelAlong(place.y, texels[header + 2u], texels[header + 4u]);
  return texels[texels[header] + row * width + texelAlong(place.x, width, texels[header + 3u])];
}
