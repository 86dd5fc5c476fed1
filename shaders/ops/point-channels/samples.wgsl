// Turns one number of each record into the words that a reducer takes. A record that lacks it gets no voxel.
#include "gpu/dispatch.wgsl"
#include "ops/points/value.wgsl"
#include "tree/channels/originals.wgsl"
#include "tree/nodes.wgsl"

const AS_FLOAT = 0u;
const AS_INTEGER = 1u;
const AS_DOUBLE = 2u;
// Floats, too: how far the number lies from its voxel's centre value, or the square of that.
const AS_DIFFERENCE = 3u;
const AS_SQUARE = 4u;

struct Params {
  form: u32,
}

var<uniform> params: Params;
var<storage, read> ranks: array<u32>;
var<storage, read> centres: array<Float64>;
var<storage, read_write> sampleRanks: array<u32>;
var<storage, read_write> words: array<u32>;

@compute @workgroup_size(GROUP)
fn makeSamples(@builtin(global_invocation_id) id: vec3u) {
  let index = threadIndex(id);
  if (index >= chunk.count) { return; }
  sampleRanks[index] = NONE;
  let rank = ranks[index];
  if (rank == NONE) { return; }
  var value = recordValue(index);
  if (!fitsFloat32(value)) { return; }
  if (params.form >= AS_DIFFERENCE) { value = addFloat64(value, negateFloat64(centres[rank])); }
  if (params.form == AS_SQUARE) { value = multiplyFloat64(value, value); }
  if (!fitsFloat32(value)) { return; }
  sampleRanks[index] = rank;
  switch (params.form) {
    case AS_INTEGER: { words[index] = u32(floorFloat64(value, 0)); }
    case AS_DOUBLE: {
      words[2u * index] = value.x;
      words[2u * index + 1u] = value.y;
    }
    default: { words[index] = float64ToFloat32Bits(value); }
  }
}
