// The squared distance from the voxels of a tile to its triangle.
#include "ops/mesh/band.wgsl"
#include "ops/mesh/ramps.wgsl"

var<private> plane: Ramp;
// For each edge: how far a voxel lies outside it in the plane, past its start, and how long it is.
var<private> outside: ThreeRamps;
var<private> along: ThreeRamps;
var<private> lengths: vec3i;

fn planeReach(height: Ramp) -> i32 {
  return i32(band.width << (RAMP_BITS - band.bits));
}

fn prepare(tile: Tile) -> Ramp {
  let frame = frameOf(tile.triangle);
  let a = tile.triangle.a;
  let b = tile.triangle.b;
  let c = tile.triangle.c;
  plane = rampFrom(a, frame.normal, tile);
  outside = threeRamps(
    rampFrom(a, crossOfUnits(frame.ab, frame.normal), tile),
    rampFrom(b, crossOfUnits(frame.bc, frame.normal), tile),
    rampFrom(c, crossOfUnits(frame.ca, frame.normal), tile),
  );
  along = threeRamps(rampFrom(a, frame.ab, tile), rampFrom(b, frame.bc, tile), rampFrom(c, frame.ca, tile));
  lengths = along.start - vec3i(rampFrom(b, frame.ab, tile).w, rampFrom(c, frame.bc, tile).w, rampFrom(a, frame.ca, tile).w);
  return plane;
}

// In the band's units, and at most the square of its width.
fn squares(distances: vec3i) -> vec3u {
  let excess = RAMP_BITS - band.bits;
  let rounded = min((vec3u(abs(distances)) + (1u << (excess - 1u))) >> vec3u(excess), vec3u(band.width));
  return rounded * rounded;
}

// The square of the band's width less that of the distance, or zero outside the band.
fn nearness(offset: vec3i) -> u32 {
  let across = rampsAt(outside, offset);
  let past = rampsAt(along, offset);
  let room = band.width * band.width - squares(vec3i(rampAt(plane, offset))).x;
  // Beyond the tip of a needle, rounding can put a voxel inside all three edges. The longest edge's ends rule that out.
  let isOver = (across.x & across.y & across.z & -past.x & (past.x - lengths.x)) < 0;
  var rooms = vec3u(room) - min(squares(across), vec3u(room));
  rooms -= min(squares(max(max(-past, past - lengths), vec3i())), rooms);
  return select(max(rooms.x, max(rooms.y, rooms.z)), room, isOver);
}
