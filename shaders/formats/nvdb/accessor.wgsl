// Reads NanoVDB grids of any type. The including shader declares `var<storage, read> nanovdb: array<u32>`.
// This is the text of `voxleaf/wgsl`, so every name begins with "nanovdb". Addresses are in bytes.

// Grid types, by their stored codes.
const NANOVDB_FLOAT = 1u;
const NANOVDB_DOUBLE = 2u;
const NANOVDB_INT16 = 3u;
const NANOVDB_INT32 = 4u;
const NANOVDB_INT64 = 5u;
const NANOVDB_VEC3F = 6u;
const NANOVDB_VEC3D = 7u;
const NANOVDB_MASK = 8u;
const NANOVDB_HALF = 9u;
const NANOVDB_UINT32 = 10u;
const NANOVDB_BOOLEAN = 11u;
const NANOVDB_RGBA8 = 12u;
const NANOVDB_FP4 = 13u;
const NANOVDB_FP8 = 14u;
const NANOVDB_FP16 = 15u;
const NANOVDB_FPN = 16u;
const NANOVDB_VEC4F = 17u;
const NANOVDB_VEC4D = 18u;
const NANOVDB_INDEX = 19u;
const NANOVDB_ON_INDEX = 20u;
const NANOVDB_INDEX_MASK = 21u;
const NANOVDB_ON_INDEX_MASK = 22u;
const NANOVDB_POINT = 23u;
const NANOVDB_UINT8 = 26u;

const NANOVDB_LEVEL_SET = 1u;

struct NanovdbGrid {
  start: u32,
  gridType: u32,
  gridClass: u32,
  // The indices of the active voxels. Both corners are inside.
  boxMin: vec3i,
  boxMax: vec3i,
  root: u32,
  // The rest follows from the type.
  valueBytes: u32,
  background: u32,
  rootTiles: u32,
  rootTileBytes: u32,
  rootTileValue: u32,
  upperTable: u32,
  lowerTable: u32,
  leafValues: u32,
  // The blind record that `nanovdbChannel` chose, or 0.
  channel: u32,
}

// What holds a voxel: a leaf, a tile or the background.
struct NanovdbPlace {
  // Of the value, or of the leaf where `width` is 1.
  address: u32,
  // Of the aligned cube of voxels that share the value.
  width: i32,
  slot: u32,
  isActive: bool,
}

fn nanovdbWord(address: u32) -> u32 {
  return nanovdb[address >> 2u];
}

fn nanovdbBits(address: u32, first: u32, count: u32) -> u32 {
  let bit = (address & 3u) * 8u + first;
  return extractBits(nanovdb[(address >> 2u) + (bit >> 5u)], bit & 31u, count);
}

fn nanovdbTriple(address: u32) -> vec3u {
  return vec3u(nanovdbWord(address), nanovdbWord(address + 4u), nanovdbWord(address + 8u));
}

fn nanovdbAligned(bytes: u32, multiple: u32) -> u32 {
  return (bytes + multiple - 1u) / multiple * multiple;
}

// The bytes of one component, and how many components there are.
fn nanovdbFormat(valueType: u32) -> vec2u {
  switch (valueType) {
    case NANOVDB_MASK, NANOVDB_BOOLEAN, NANOVDB_UINT8: { return vec2u(1u, 1u); }
    case NANOVDB_RGBA8: { return vec2u(1u, 4u); }
    case NANOVDB_INT16, NANOVDB_HALF: { return vec2u(2u, 1u); }
    case NANOVDB_VEC3F: { return vec2u(4u, 3u); }
    case NANOVDB_VEC4F: { return vec2u(4u, 4u); }
    case NANOVDB_VEC3D: { return vec2u(8u, 3u); }
    case NANOVDB_VEC4D: { return vec2u(8u, 4u); }
    case NANOVDB_DOUBLE, NANOVDB_INT64, NANOVDB_POINT: { return vec2u(8u, 1u); }
    default: { return vec2u(select(4u, 8u, nanovdbIsIndexType(valueType)), 1u); }
  }
}

fn nanovdbIsIndexType(valueType: u32) -> bool {
  return valueType >= NANOVDB_INDEX && valueType <= NANOVDB_ON_INDEX_MASK;
}

// The grid that begins at this byte of the buffer.
fn nanovdbGrid(start: u32) -> NanovdbGrid {
  let gridType = nanovdbWord(start + 636u);
  let format = nanovdbFormat(gridType);
  let size = format.x * format.y;
  let root = start + 672u + nanovdbWord(start + 696u);
  let background = nanovdbAligned(28u, format.x);
  let tileValue = nanovdbAligned(20u, format.x);
  // The head of each node ends with a minimum, a maximum, a mean and a deviation.
  let statistic = select(max(format.x, 4u), 1u, gridType == NANOVDB_MASK || gridType == NANOVDB_BOOLEAN);
  let means = (vec4u(background + size, 8224u, 1056u, 80u) + 2u * size + statistic - 1u) / statistic * statistic;
  let heads = (means + 2u * statistic + 31u) & vec4u(~31u);
  return NanovdbGrid(
    start, gridType, nanovdbWord(start + 632u), vec3i(nanovdbTriple(root)), vec3i(nanovdbTriple(root + 12u)), root,
    size, root + background, root + heads.x, nanovdbAligned(tileValue + size, 32u), tileValue, heads.y, heads.z, heads.w, 0u,
  );
}

// An index grid whose values are those of one of its channel arrays, counted from 0.
fn nanovdbChannel(grid: NanovdbGrid, channel: u32) -> NanovdbGrid {
  var chosen = grid;
  chosen.channel = grid.start + nanovdbWord(grid.start + 640u) + channel * 288u;
  return chosen;
}

fn nanovdbTimes(matrix: u32, vector: vec3f) -> vec3f {
  let first = bitcast<vec3f>(nanovdbTriple(matrix));
  return vector * mat3x3f(first, bitcast<vec3f>(nanovdbTriple(matrix + 12u)), bitcast<vec3f>(nanovdbTriple(matrix + 24u)));
}

// Index space has the centre of voxel ijk at ijk.
fn nanovdbToWorld(grid: NanovdbGrid, position: vec3f) -> vec3f {
  return nanovdbTimes(grid.start + 296u, position) + bitcast<vec3f>(nanovdbTriple(grid.start + 368u));
}

fn nanovdbDirectionToIndex(grid: NanovdbGrid, direction: vec3f) -> vec3f {
  return nanovdbTimes(grid.start + 332u, direction);
}

fn nanovdbToIndex(grid: NanovdbGrid, position: vec3f) -> vec3f {
  return nanovdbDirectionToIndex(grid, position - bitcast<vec3f>(nanovdbTriple(grid.start + 368u)));
}

fn nanovdbSlot(ijk: vec3i, below: u32, bits: u32) -> u32 {
  let local = (vec3u(ijk) >> vec3u(below)) & vec3u((1u << bits) - 1u);
  return (((local.x << bits) | local.y) << bits) | local.z;
}

fn nanovdbFind(grid: NanovdbGrid, ijk: vec3i) -> NanovdbPlace {
  let cube = vec3u(ijk) >> vec3u(12u);
  let key = vec2u(cube.z | (cube.y << 21u), (cube.y >> 11u) | (cube.x << 10u));
  // Bytes that are no grid must not keep the GPU searching.
  let end = grid.rootTiles + min(nanovdbWord(grid.root + 24u), arrayLength(&nanovdb) / 8u) * grid.rootTileBytes;
  var tile = grid.rootTiles;
  while (tile < end && any(vec2u(nanovdbWord(tile), nanovdbWord(tile + 4u)) != key)) { tile += grid.rootTileBytes; }
  if (tile == end) { return NanovdbPlace(grid.background, 4096, 0u, false); }
  if (nanovdbWord(tile + 8u) == 0u) { return NanovdbPlace(tile + grid.rootTileValue, 4096, 0u, nanovdbWord(tile + 16u) != 0u); }

  var node = grid.root + nanovdbWord(tile + 8u);
  for (var bits = 5u; bits >= 4u; bits--) {
    let below = select(3u, 7u, bits == 5u);
    let slot = nanovdbSlot(ijk, below, bits);
    let entry = node + select(grid.lowerTable, grid.upperTable, bits == 5u) + slot * nanovdbAligned(grid.valueBytes, 8u);
    // The mask of active tiles, then that of children.
    if (nanovdbBits(node + 32u, (1u << (3u * bits)) + slot, 1u) == 0u) {
      return NanovdbPlace(entry, 1 << below, 0u, nanovdbBits(node + 32u, slot, 1u) != 0u);
    }
    node += nanovdbWord(entry);
  }
  let slot = nanovdbSlot(ijk, 0u, 3u);
  return NanovdbPlace(node, 1, slot, nanovdbBits(node + 16u, slot, 1u) != 0u);
}

fn nanovdbIsActive(grid: NanovdbGrid, ijk: vec3i) -> bool {
  return nanovdbFind(grid, ijk).isActive;
}

fn nanovdbAddress(grid: NanovdbGrid, place: NanovdbPlace) -> u32 {
  return place.address + select(0u, grid.leafValues + place.slot * grid.valueBytes, place.width == 1);
}

fn nanovdbIndexAt(grid: NanovdbGrid, place: NanovdbPlace) -> u32 {
  if (place.width > 1) { return nanovdbWord(place.address); }
  let first = nanovdbWord(place.address + 80u);
  if (grid.gridType == NANOVDB_INDEX || grid.gridType == NANOVDB_INDEX_MASK) { return first + place.slot; }
  if (!place.isActive) { return 0u; }
  // The leaf has the number of active voxels before each of its last seven slabs, in nine bits each.
  let slab = place.slot >> 6u;
  let bit = 9u * max(slab, 1u) - 9u;
  let inSlabs = nanovdbBits(place.address + 88u, bit, 9u) | select(0u, nanovdbBits(place.address + 92u, 0u, 4u) << 5u, slab == 4u);
  let word = place.address + 16u + (place.slot >> 5u) * 4u;
  let inWords = countOneBits(extractBits(nanovdbWord(word), 0u, place.slot & 31u)) + select(0u, countOneBits(nanovdbWord(word - 4u)), (place.slot & 32u) != 0u);
  return first + select(inSlabs, 0u, slab == 0u) + inWords;
}

// In an index grid, the voxel's row in each channel array. Row 0 is the background's.
fn nanovdbIndex(grid: NanovdbGrid, ijk: vec3i) -> u32 {
  return nanovdbIndexAt(grid, nanovdbFind(grid, ijk));
}

fn nanovdbFromDouble(low: u32, high: u32) -> f32 {
  let exponent = i32((high >> 20u) & 0x7ffu) - 896;
  let rounded = (u32(clamp(exponent, 0, 255)) << 23u) + ((high & 0xfffffu) << 3u) + (low >> 29u) + ((low >> 28u) & 1u);
  return bitcast<f32>((high & 0x80000000u) | select(min(rounded, 0x7f7fffffu), 0u, exponent <= 0));
}

fn nanovdbDecode(valueType: u32, address: u32) -> vec4f {
  let format = nanovdbFormat(valueType);
  var value = vec4f();
  for (var component = 0u; component < format.y; component++) {
    let low = nanovdbBits(address + component * format.x, 0u, 8u * min(format.x, 4u));
    let high = nanovdbWord(address + component * format.x + select(0u, 4u, format.x == 8u));
    var number = bitcast<f32>(low);
    switch (valueType) {
      case NANOVDB_DOUBLE, NANOVDB_VEC3D, NANOVDB_VEC4D: { number = nanovdbFromDouble(low, high); }
      case NANOVDB_HALF: { number = unpack2x16float(low).x; }
      case NANOVDB_INT16: { number = f32(extractBits(i32(low), 0u, 16u)); }
      case NANOVDB_INT32: { number = f32(i32(low)); }
      case NANOVDB_INT64: { number = f32(i32(high + (low >> 31u))) * 4294967296.0 + f32(i32(low)); }
      case NANOVDB_UINT32, NANOVDB_UINT8, NANOVDB_BOOLEAN: { number = f32(low); }
      case NANOVDB_RGBA8: { number = f32(low) / 255.0; }
      default: {}
    }
    value[component] = number;
  }
  return value;
}

// Where the channel that `nanovdbChannel` chose has the value of a row.
fn nanovdbRowAddress(grid: NanovdbGrid, row: u32) -> u32 {
  return grid.channel + nanovdbWord(grid.channel) + row * nanovdbWord(grid.channel + 16u);
}

fn nanovdbVectorAt(grid: NanovdbGrid, place: NanovdbPlace) -> vec4f {
  var valueType = grid.gridType;
  var address = nanovdbAddress(grid, place);
  if (grid.channel != 0u) {
    valueType = nanovdbWord(grid.channel + 28u);
    address = nanovdbRowAddress(grid, nanovdbIndexAt(grid, place));
  } else if (valueType == NANOVDB_MASK || valueType == NANOVDB_POINT || nanovdbIsIndexType(valueType)) {
    return vec4f(f32(place.isActive), 0.0, 0.0, 0.0);
  } else if (place.width == 1 && valueType == NANOVDB_BOOLEAN) {
    return vec4f(f32(nanovdbBits(place.address + 80u, place.slot, 1u)), 0.0, 0.0, 0.0);
  } else if (place.width == 1 && valueType >= NANOVDB_FP4 && valueType <= NANOVDB_FPN) {
    let bits = 1u << select(valueType - NANOVDB_FP4 + 2u, nanovdbBits(place.address + 15u, 5u, 3u), valueType == NANOVDB_FPN);
    let line = bitcast<vec3f>(nanovdbTriple(place.address + 80u));
    return vec4f(f32(nanovdbBits(place.address + 96u, place.slot * bits, bits)) * line.y + line.x, 0.0, 0.0, 0.0);
  }
  return nanovdbDecode(valueType, address);
}

// The value of any voxel, active or not, as floats. Components that the type lacks are 0, and colours span 0 to 1.
// A mask, a point grid, and an index grid with no channel chosen give 1 for an active voxel.
fn nanovdbVector(grid: NanovdbGrid, ijk: vec3i) -> vec4f {
  return nanovdbVectorAt(grid, nanovdbFind(grid, ijk));
}

fn nanovdbValue(grid: NanovdbGrid, ijk: vec3i) -> f32 {
  return nanovdbVector(grid, ijk).x;
}

// The bits of a voxel of a 32-bit grid or channel, which a float would round.
fn nanovdbInteger(grid: NanovdbGrid, ijk: vec3i) -> i32 {
  let place = nanovdbFind(grid, ijk);
  if (grid.channel != 0u) { return i32(nanovdbWord(nanovdbRowAddress(grid, nanovdbIndexAt(grid, place)))); }
  return i32(nanovdbWord(nanovdbAddress(grid, place)));
}

// Trilinear, at `ijk + offset` in index space. Far from zero, this is more precise than one float position.
fn nanovdbSampleNear(grid: NanovdbGrid, ijk: vec3i, offset: vec3f) -> vec4f {
  let share = fract(offset);
  var sum = vec4f();
  for (var corner = 0; corner < 8; corner++) {
    let side = vec3i(corner >> 2u, corner >> 1u, corner) & vec3i(1);
    let weights = select(1.0 - share, share, side == vec3i(1));
    sum += nanovdbVector(grid, ijk + vec3i(floor(offset)) + side) * (weights.x * weights.y * weights.z);
  }
  return sum;
}

fn nanovdbSampleVector(grid: NanovdbGrid, position: vec3f) -> vec4f {
  return nanovdbSampleNear(grid, vec3i(), position);
}

fn nanovdbSample(grid: NanovdbGrid, position: vec3f) -> f32 {
  return nanovdbSampleVector(grid, position).x;
}

// A ray in index space. After `nanovdbNext`, it is in an active voxel or tile from t = `near` to `far`.
struct NanovdbRay {
  near: f32,
  far: f32,
  // The first voxel there, and the outward normal of the face through which the ray entered it.
  ijk: vec3i,
  face: vec3f,
  place: NanovdbPlace,
  // Positions count from this voxel.
  anchor: vec3i,
  origin: vec3f,
  direction: vec3f,
  end: f32,
  next: vec3i,
  nextFace: vec3f,
}

// Picks the first axis on which `times` has this one.
fn nanovdbAxisOf(times: vec3f, time: f32) -> vec3<bool> {
  return vec3i(0, 1, 2) == vec3i(select(select(2, 1, times.y == time), 0, times.x == time));
}

// From `anchor + origin`, for t from `near` to `far`. The direction may have any length.
fn nanovdbRayNear(grid: NanovdbGrid, anchor: vec3i, origin: vec3f, direction: vec3f, near: f32, far: f32) -> NanovdbRay {
  let least = max(length(direction), 1e-18) * 1e-12;
  let heading = select(direction, vec3f(least), abs(direction) < vec3f(least));
  let toLow = (vec3f(grid.boxMin - anchor) - 0.5 - origin) / heading;
  let toHigh = (vec3f(grid.boxMax - anchor) + 0.5 - origin) / heading;
  let entries = min(toLow, toHigh);
  let exits = max(toLow, toHigh);
  let entry = max(max(entries.x, entries.y), entries.z);
  let start = max(entry, near);
  let end = select(min(min(min(exits.x, exits.y), exits.z), far), start, any(grid.boxMin > grid.boxMax));
  let first = min(max(anchor + vec3i(floor(origin + heading * start + 0.5)), grid.boxMin), grid.boxMax);
  let face = select(vec3f(), -sign(heading) * f32(entry >= near), nanovdbAxisOf(entries, entry));
  return NanovdbRay(start, start, first, face, NanovdbPlace(), anchor, origin, heading, end, first, face);
}

fn nanovdbRay(grid: NanovdbGrid, origin: vec3f, direction: vec3f, near: f32, far: f32) -> NanovdbRay {
  return nanovdbRayNear(grid, vec3i(), origin, direction, near, far);
}

// Moves on to the next active voxel or tile, crossing each empty node in one step. False when there is none.
fn nanovdbNext(grid: NanovdbGrid, ray: ptr<function, NanovdbRay>) -> bool {
  var it = *ray;
  let backwards = it.direction < vec3f();
  while (it.far < it.end && all(it.next >= grid.boxMin) && all(it.next <= grid.boxMax)) {
    it.ijk = it.next;
    it.face = it.nextFace;
    it.near = it.far;
    it.place = nanovdbFind(grid, it.ijk);
    let low = it.ijk & vec3i(-it.place.width);
    let high = low + (it.place.width - 1);
    let exits = (select(vec3f(high - it.anchor) + 0.5, vec3f(low - it.anchor) - 0.5, backwards) - it.origin) / it.direction;
    let exit = min(min(exits.x, exits.y), exits.z);
    let axis = nanovdbAxisOf(exits, exit);
    // Never backwards, whatever the rounding, so that every ray ends.
    let reached = clamp(it.anchor + vec3i(floor(it.origin + it.direction * exit + 0.5)), low, high);
    let within = select(max(reached, it.ijk), min(reached, it.ijk), backwards);
    it.next = select(within, select(high + 1, low - 1, backwards), axis);
    it.nextFace = select(vec3f(), -sign(it.direction), axis);
    it.far = clamp(exit, it.near, it.end);
    if (it.place.isActive) {
      *ray = it;
      return true;
    }
  }
  return false;
}

struct NanovdbHit {
  isHit: bool,
  t: f32,
  ijk: vec3i,
  // In index space, and of any length. It is zero where the ray began in the voxel.
  normal: vec3f,
}

// Where a level set first changes sign along the ray, or else the first active voxel.
fn nanovdbRaycast(grid: NanovdbGrid, start: NanovdbRay) -> NanovdbHit {
  var ray = start;
  var ends = vec2f(-3e38);
  var values = vec2f();
  while (nanovdbNext(grid, &ray)) {
    if (grid.gridClass != NANOVDB_LEVEL_SET) { return NanovdbHit(true, ray.near, ray.ijk, ray.face); }
    let isJoined = ends.y == ray.near;
    ends = vec2f(ray.near, ray.far);
    values.x = values.y;
    var t = ray.near;
    var normal = vec3f();
    // Steps 0 and 1 read the ends, 2 to 5 close in on a crossing, and 6 to 11 take the gradient there.
    for (var step = u32(isJoined); step < 12u; step++) {
      if (step == 1u) { t = ray.far; }
      let aside = select(vec3f(), vec3f(f32(step & 1u) - 0.5), vec3u(3u, 4u, 5u) == vec3u(step / 2u));
      let value = nanovdbSampleNear(grid, ray.anchor, ray.origin + ray.direction * t + aside).x;
      normal += aside * value;
      if (step >= 6u) { continue; }
      let side = select(u32((value < 0.0) != (values.x < 0.0)), step, step < 2u);
      values[side] = value;
      ends[side] = t;
      if (step == 0u) { continue; }
      if ((values.x < 0.0) == (values.y < 0.0)) { break; }
      t = mix(ends.x, ends.y, values.x / (values.x - values.y));
    }
    if ((values.x < 0.0) != (values.y < 0.0)) { return NanovdbHit(true, t, ray.ijk, normal); }
  }
  return NanovdbHit();
}
