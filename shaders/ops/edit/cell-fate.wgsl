// What brush strokes do to a tile of 8 voxels a side.
#include "ops/edit/strokes.wgsl"

const MISSES = 0u;
const CUTS = 1u;
const COVERS = 2u;

struct CellFate {
  // Its voxels may come out unlike each other, or be added anew. The rest says nothing then.
  isMixed: bool,
  isErased: bool,
  // Zero if nothing paints it.
  color: u32,
}

fn farDistance(brush: Brush, axis: u32, corner: vec3i, first: FrameBox, last: FrameBox) -> u32 {
  let toFirst = axisDistance(brush, axis, corner[axis], vec2i(first.low[axis], first.high[axis]));
  return max(toFirst, axisDistance(brush, axis, corner[axis], vec2i(last.low[axis], last.high[axis])));
}

// A stamp is convex, so it covers a cell if it covers the farthest corner.
fn coverOfRun(run: Run, origin: vec3i) -> u32 {
  if (any(run.boxMax < origin) || any(run.boxMin > origin + 7)) { return MISSES; }
  let brush = brushes[run.brush];
  let first = frameBox(mappings[run.brush], origin);
  let last = frameBox(mappings[run.brush], origin + 7);
  let mayCover = brush.action != ADD && all(run.boxMin <= origin) && all(run.boxMax >= origin + 7);
  var cover = MISSES;
  for (var stamp = 0u; stamp < run.stampCount && cover != COVERS; stamp++) {
    let corner = stamps[run.firstStamp + stamp];
    if (!stampReaches(brush, corner, first.low, last.high)) { continue; }
    var distance = 0u;
    for (var axis = 0u; axis < 3u; axis++) { distance += farDistance(brush, axis, corner, first, last); }
    cover = select(CUTS, COVERS, mayCover && distance <= ONE);
  }
  return cover;
}

fn fateOf(cell: vec3i) -> CellFate {
  let near = entriesNear(cell * 8);
  var fate = CellFate();
  // Of the runs of one brush so far. Where one of them covers the cell, it is no matter that others cut it.
  var cover = MISSES;
  for (var entry = near.x; entry < near.y && !fate.isMixed; entry++) {
    let run = runs[entries[entry].y];
    if (cover != COVERS) { cover = max(cover, coverOfRun(run, cell * 8)); }
    if (entry + 1u < near.y && runs[entries[entry + 1u].y].brush == run.brush) { continue; }
    let action = brushes[run.brush].action;
    fate.isMixed = cover == CUTS && (!fate.isErased || action == ADD);
    fate.isErased = fate.isErased || (cover == COVERS && action == ERASE);
    if (cover == COVERS) { fate.color = brushes[run.brush].color; }
    cover = MISSES;
  }
  return fate;
}
