// One number of each record of a chunk, as a float64. `bindValue` supplies the resources.
#include "ops/points/points.wgsl"
#include "tree/channels/originals.wgsl"
#include "tree/channels/uncolored.wgsl"

// The kinds below these are the axes of the position.
const PACKED_INTENSITY = 3u;
const PACKED_CLASS = 4u;
const COLUMN = 5u;
// Zero, or NaN for a point without a colour.
const PACKED_COLOR = 6u;

struct ValueOrigin {
  kind: u32,
}

var<uniform> valueOrigin: ValueOrigin;
var<storage, read> stored: array<u32>;

fn recordValue(index: u32) -> Float64 {
  switch (valueOrigin.kind) {
    case COLUMN: { return Float64(stored[index * 2u], stored[index * 2u + 1u]); }
    case PACKED_CLASS: { return float64FromInt(i32(stored[index * 3u + 1u] >> 16u)); }
    case PACKED_INTENSITY: { return widenedFloat(stored[index * 3u + 2u]); }
    case PACKED_COLOR: { return Float64(0u, select(0u, ~0u, isUncolored(stored[index * 3u], stored[index * 3u + 1u]))); }
    default: { return worldCoordinate(loadPoint(index), valueOrigin.kind); }
  }
}
