// Writes a layer's values into their rows, in a file's type. All of it is integer arithmetic, so every GPU agrees.
#include "gpu/dispatch.wgsl"
#include "tree/channels/field.wgsl"
#include "tree/channels/originals.wgsl"
#include "formats/volume/scalars.wgsl"

// The largest float32 below 2^63.
const INT64_LIMIT = 0x1.fffffep62f;

struct Params {
  // Entries times components.
  count: u32,
  components: u32,
  // Entry n goes to row `firstRow + n`, unless `places` says where.
  firstRow: u32,
  hasPlaces: u32,
  hasOriginals: u32,
  negatesOriginals: u32,
  // F32, I32 or U32.
  source: u32,
  scalar: u32,
}

var<uniform> params: Params;
var<storage, read> originals: array<vec2u>;
var<storage, read> places: array<u32>;
var<storage, read_write> rows: array<u32>;

fn negateInt64(value: vec2u) -> vec2u {
  return subtract64(vec2u(), value);
}

fn doubleOf(word: u32) -> Float64 {
  if (params.source == I32) { return float64FromInt(i32(word)); }
  if (params.source == U32) { return packFloat64(0u, vec2u(word, 0u), 0); }
  return widenedFloat(word);
}

fn int64Of(word: u32) -> vec2u {
  if (params.source != F32) { return vec2u(word, select(0u, ~0u, params.source == I32 && word >= SIGN_BIT)); }
  let parts = unpackFloat64(float64FromFloat32Bits(bitcast<u32>(min(round(abs(bitcast<f32>(word))), INT64_LIMIT))));
  let size = shiftRight64(shiftLeft64(parts.significand, u32(max(parts.exponent, 0))), u32(max(-parts.exponent, 0)));
  return select(size, negateInt64(size), word >= SIGN_BIT);
}

// The original, wherever nothing has changed the value since it was rounded.
fn widened(word: u32, index: u32) -> vec2u {
  let isDouble = params.scalar == F64;
  if (params.hasOriginals != 0u) {
    var original = originals[index];
    if (params.negatesOriginals != 0u) { original = select(negateInt64(original), negateFloat64(original), isDouble); }
    let signBit = original.y & SIGN_BIT;
    let asSigned = packFloat64(signBit, select(original, negateInt64(original), signBit != 0u), 0);
    let asUnsigned = packFloat64(0u, original, 0);
    if (select(roundsTo(asSigned, word) || roundsTo(asUnsigned, word), roundsTo(original, word), isDouble)) { return original; }
  }
  if (isDouble) { return doubleOf(word); }
  return int64Of(word);
}

@compute @workgroup_size(GROUP)
fn convertValues(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index >= params.count) { return; }
  let entry = index / params.components;
  let component = index % params.components;
  var row = params.firstRow + entry;
  if (params.hasPlaces != 0u) { row = places[entry]; }
  let at = row * params.components + component;
  let word = valueAt(entry, component);
  switch (params.scalar) {
    case F64, I64: {
      let wide = widened(word, field.offset + entry * field.stride + component);
      rows[2u * at] = wide.x;
      rows[2u * at + 1u] = wide.y;
    }
    case I16: { rows[at] = u32(clamp(i32(word), -32768, 32767)); }
    case U8: { rows[at] = min(word, 255u); }
    default: { rows[at] = word; }
  }
}
