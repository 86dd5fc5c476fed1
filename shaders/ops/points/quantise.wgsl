// Points and their exact voxels. The including file declares `chunk`, a PointChunk.
#include "gpu/float64.wgsl"

const FLOAT32_POINTS = 0u;
const FLOAT64_POINTS = 1u;
const INT32_POINTS = 2u;
override FORMAT: u32;

struct PointChunk {
  // The estimate: voxel = centreVoxel + floor((stored - centre) * voxelsPerUnit + centreFraction), give or take slack.
  centre: vec3u,
  count: u32,
  centreVoxel: vec3i,
  // The record number in the cloud of the chunk's first point.
  firstRecord: u32,
  voxelsPerUnit: vec3f,
  // Multiplies stored colours to span 0 to 65535.
  colorScale: u32,
  centreFraction: vec3f,
  // The x of a skipped record among integers, if there are any such records.
  skipMark: u32,
  slack: vec3f,
  hasSkipMark: u32,
  // The estimate counts float64 coordinates in units of 2^unit.
  unit: vec3i,
  // The exact definition. Each row holds two float64 numbers for one axis.
  shift: vec3i,
  anchorAndInverse: array<vec4u, 3>,
  scaleAndOffset: array<vec4u, 3>,
}

// Only float64 coordinates use the low words.
struct StoredPoint {
  low: vec3u,
  high: vec3u,
}

var<storage, read> positions: array<vec4u>;

fn positionWords(first: u32, stride: u32) -> vec3u {
  let word = first + vec3u(0u, stride, 2u * stride);
  return vec3u(positions[word.x / 4u][word.x % 4u], positions[word.y / 4u][word.y % 4u], positions[word.z / 4u][word.z % 4u]);
}

fn loadPoint(index: u32) -> StoredPoint {
  if (FORMAT == FLOAT64_POINTS) { return StoredPoint(positionWords(index * 6u, 2u), positionWords(index * 6u + 1u, 2u)); }
  return StoredPoint(vec3u(), positionWords(index * 3u, 1u));
}

// Points 4 n to 4 n + 3, in the widest loads there are.
fn loadFourPoints(n: u32) -> array<StoredPoint, 4> {
  let first = n * select(3u, 6u, FORMAT == FLOAT64_POINTS);
  let a = positions[first];
  let b = positions[first + 1u];
  let c = positions[first + 2u];
  if (FORMAT != FLOAT64_POINTS) {
    let none = vec3u();
    return array(StoredPoint(none, a.xyz), StoredPoint(none, vec3u(a.w, b.xy)), StoredPoint(none, vec3u(b.zw, c.x)), StoredPoint(none, c.yzw));
  }
  let d = positions[first + 3u];
  let e = positions[first + 4u];
  let f = positions[first + 5u];
  return array(
    StoredPoint(vec3u(a.xz, b.x), vec3u(a.yw, b.y)),
    StoredPoint(vec3u(b.z, c.xz), vec3u(b.w, c.yw)),
    StoredPoint(vec3u(d.xz, e.x), vec3u(d.yw, e.y)),
    StoredPoint(vec3u(e.z, f.xz), vec3u(e.w, f.yw)),
  );
}

// A skipped record has NaN for x. Shaders may assume that floats are never NaN, so this looks at the bits.
fn isSkipped(point: StoredPoint) -> bool {
  if (FORMAT == INT32_POINTS) { return chunk.hasSkipMark != 0u && point.high.x == chunk.skipMark; }
  let exponent = select(0x7f800000u, 0x7ff00000u, FORMAT == FLOAT64_POINTS);
  return (point.high.x & exponent) == exponent;
}

fn worldCoordinate(point: StoredPoint, axis: u32) -> Float64 {
  if (FORMAT == FLOAT64_POINTS) { return Float64(point.low[axis], point.high[axis]); }
  if (FORMAT == FLOAT32_POINTS) { return float64FromFloat32Bits(point.high[axis]); }
  let map = chunk.scaleAndOffset[axis];
  return addFloat64(multiplyFloat64(float64FromInt(i32(point.high[axis])), map.xy), map.zw);
}

// (p - anchor) * (1 / voxelSize): the position in voxels, before the lattice's shift.
fn gridCoordinate(point: StoredPoint, axis: u32) -> Float64 {
  let map = chunk.anchorAndInverse[axis];
  return multiplyFloat64(addFloat64(worldCoordinate(point, axis), negateFloat64(map.xy)), map.zw);
}

// Float64 coordinates in whole units, rounded towards zero and wrapped to 32 bits.
fn wholeUnits(point: StoredPoint) -> vec3i {
  let count = vec3u(chunk.unit + 1075) - ((point.high >> vec3u(20u)) & vec3u(0x7ffu));
  let top = (point.high & vec3u(0xfffffu)) | vec3u(0x100000u);
  let n = count & vec3u(31u);
  let lowWord = select((point.low >> n) | ((top << vec3u(1u)) << (31u - n)), top >> n, count >= vec3u(32u));
  let magnitude = vec3i(select(lowWord, vec3u(), count >= vec3u(64u)));
  return select(magnitude, -magnitude, point.high >= vec3u(SIGN_BIT));
}

// The position in voxels from the low corner of `chunk.centreVoxel`, to float32 precision.
fn approximatePosition(point: StoredPoint) -> vec3f {
  var fromCentre: vec3f;
  if (FORMAT == FLOAT32_POINTS) {
    fromCentre = bitcast<vec3f>(point.high) - bitcast<vec3f>(chunk.centre);
  } else if (FORMAT == INT32_POINTS) {
    fromCentre = vec3f(vec3i(point.high - chunk.centre));
  } else {
    fromCentre = vec3f(wholeUnits(point) - vec3i(chunk.centre));
  }
  return fromCentre * chunk.voxelsPerUnit + chunk.centreFraction;
}

struct Estimate {
  node: vec3i,
  // The axes on which the point is too near a face of the node for the estimate to hold.
  unsure: vec3<bool>,
}

// Which node, 2^bits voxels wide, the point lies in.
fn estimateNode(point: StoredPoint, bits: u32) -> Estimate {
  let scale = 1.0 / f32(1u << bits);
  let within = vec3f(chunk.centreVoxel & vec3i((1 << bits) - 1));
  let position = approximatePosition(point) * scale + (within * scale - 0.5);
  let nearest = round(position);
  // Adding 1.5 * 2^23 leaves a whole number in the low bits, at less cost than a conversion.
  let whole = bitcast<vec3i>(nearest + 12582912.0) - 0x4b400000;
  // Six float32 roundings, in whichever direction the GPU makes them.
  let margin = 0.5 - chunk.slack - abs(position) * 0x1.8p-21f;
  return Estimate((chunk.centreVoxel >> vec3u(bits)) + whole, abs(position - nearest) >= margin);
}

// floor((p - anchor) * (1 / voxelSize) + 0.5) - shift, exactly as float64 evaluates it.
fn voxelOf(point: StoredPoint) -> vec3i {
  let estimate = estimateNode(point, 0u);
  var voxel = estimate.node;
  for (var unsure = dot(vec3u(estimate.unsure), vec3u(1u, 2u, 4u)); unsure != 0u; unsure &= unsure - 1u) {
    let axis = firstTrailingBit(unsure);
    let exact = floorFloat64(addFloat64(gridCoordinate(point, axis), FLOAT64_HALF), 0) - chunk.shift[axis];
    voxel = select(voxel, vec3i(exact), vec3u(0u, 1u, 2u) == vec3u(axis));
  }
  return voxel;
}
