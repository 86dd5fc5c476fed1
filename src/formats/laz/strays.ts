import { viewOf } from '../../base/binary';
import { InputError } from '../../base/errors';
import { AXES, type Axis, type Box, mapBox, moveBox, unionOfBoxes, vec3, type Vec3 } from '../../base/vec3';
import { batchOf } from '../../model/point-batch';
import type { LasHeader } from '../las/header';

/** A writer may round its bounds and its points differently. */
const SLACK = 1.001;

/** The header's bounds in the units of the records. */
export function statedBounds({ bounds, scale, offset }: LasHeader): Box {
  return mapBox(bounds, (value, axis) => (value - offset[axis]) / scale[axis]);
}

export function straysFrom(stated: Box, box: Box | null): boolean {
  return AXES.some(
    (axis) => box && (box.min[axis] < stated.min[axis] - SLACK || box.max[axis] > stated.max[axis] + SLACK),
  );
}

function fills(stated: Box, box: Box | null): boolean {
  const meets = (end: keyof Box, axis: Axis) => box && Math.abs(box[end][axis] - stated[end][axis]) <= SLACK;
  return AXES.every((axis) => meets('min', axis) && meets('max', axis));
}

function boundsOf(records: Uint8Array, recordBytes: number): Box | null {
  const view = viewOf(records);
  const xyz = new Float64Array((records.length / recordBytes) * 3).map((_, at) =>
    view.getInt32(Math.floor(at / 3) * recordBytes + 4 * (at % 3), true),
  );
  return batchOf({ format: 'f64', xyz }).storedBounds;
}

/** The moves that a chunk would make if one byte of its first point's place were another. */
function movesOf(records: Uint8Array, lowestByte: number): Vec3[] {
  const flips = [0, 1, 2, 3]
    .slice(lowestByte)
    .flatMap((byte) => Array.from({ length: 255 }, (_, at) => (at + 1) << (8 * byte)));
  return AXES.flatMap((axis) => {
    const stored = viewOf(records).getInt32(4 * axis, true);
    return flips.map((flip) => vec3((along) => (along === axis ? (stored ^ flip) - stored : 0)));
  });
}

/**
 * A chunk's points are steps from its first, which is stored as it is, so a wrong byte there moves them all, or for a height in
 * the older formats just that one, and still decodes.
 * Bounds that are merely stale also leave points outside. The file is damaged if changing one such byte makes its
 * points meet the bounds on all six sides.
 * @param chunks The records of some chunks.
 * @param rest The bounds of all the others.
 */
export function checkStrays(stated: Box, chunks: readonly Uint8Array[], recordBytes: number, rest: Box | null): void {
  const boxes = chunks.map((records) => boundsOf(records, recordBytes));
  const stray = boxes.findIndex((box) => straysFrom(stated, box));
  if (stray < 0) return;
  const others = unionOfBoxes([rest, ...boxes.toSpliced(stray, 1)]);
  const records = chunks[stray];
  const [first, later] = [records.subarray(0, recordBytes), records.subarray(recordBytes)].map((part) =>
    boundsOf(part, recordBytes),
  );
  const explains = (moved: Box | null, fixed: Box | null) =>
    // Bounds that were rounded would pass for a small move of whatever is at their edge.
    movesOf(records, fixed ? 1 : 0).some((move) => fills(stated, unionOfBoxes([fixed, moveBox(moved, move)])));
  if (!explains(boxes[stray], others) && !explains(first, unionOfBoxes([others, later]))) return;
  throw new InputError(
    "is damaged: a wrong byte has moved points out of the header's bounds. If they were moved on purpose, correct those",
  );
}
