import earcut from 'earcut';
import { CapacityError } from '../base/errors';
import { formatCount } from '../base/format';

/** Cutting a jagged face takes time in the square of its corners. */
const MAX_FACE_CORNERS = 2 ** 15;

export function checkFaceSize(corners: number): void {
  if (corners > MAX_FACE_CORNERS)
    throw new CapacityError(`has a face of more than ${formatCount(MAX_FACE_CORNERS)} corners; export it as triangles`);
}

/**
 * Cuts a face into triangles that cover it once and are wound as it is. Its corners are the first `count` vertex numbers
 * of `corners`. A convex face becomes a fan.
 */
export function cutPolygon(
  positions: Float64Array,
  corners: ArrayLike<number>,
  count: number,
  add: (a: number, b: number, c: number) => void,
): void {
  cutCorners(positions, corners, count, (a, b, c) => add(corners[a], corners[b], corners[c]));
}

/** Likewise, but gives places in `corners`. */
export function cutCorners(
  positions: Float64Array,
  corners: ArrayLike<number>,
  count: number,
  add: (a: number, b: number, c: number) => void,
): void {
  const outline = count > 3 ? concaveOutline(positions, corners, count) : undefined;
  const cut = outline ? earcut(outline) : [];
  if (cut.length === 0) for (let corner = 2; corner < count; corner++) add(0, corner - 1, corner);
  for (let at = 0; at < cut.length; at += 3) add(cut[at], cut[at + 1], cut[at + 2]);
}

/** The face seen from its front, in two coordinates a corner, if a fan of it would fold over. */
function concaveOutline(positions: Float64Array, corners: ArrayLike<number>, count: number): number[] | undefined {
  const offset = (corner: number, axis: number) =>
    positions[corners[corner] * 3 + (axis % 3)] - positions[corners[0] * 3 + (axis % 3)];
  const blade = (corner: number, axis: number) =>
    offset(corner - 1, axis + 1) * offset(corner, axis + 2) - offset(corner - 1, axis + 2) * offset(corner, axis + 1);
  let facing = 0;
  let area = 0;
  for (let axis = 0; axis < 3; axis++) {
    let sum = 0;
    for (let corner = 2; corner < count; corner++) sum += blade(corner, axis);
    if (Math.abs(sum) > Math.abs(area)) [facing, area] = [axis, sum];
  }
  let folds = false;
  for (let corner = 2; corner < count; corner++) folds ||= blade(corner, facing) * area < 0;
  if (!folds) return undefined;
  const flatten = (_: unknown, corner: number) => [
    offset(corner, facing + 1),
    offset(corner, facing + 2) * Math.sign(area),
  ];
  return Array.from({ length: count }, flatten).flat();
}
