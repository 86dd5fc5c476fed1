import { CapacityError } from '../../base/errors';
import { formatCount } from '../../base/format';
import { AXES, vec3, type Vec3 } from '../../base/vec3';
import { inFrame } from './frame';
import type { Frame, Stroke, Sweep } from './types';

/** In voxels. Wider spheres would lose their shape to the kernels' 32-bit distances. */
export const MAX_BRUSH_WIDTH = 1024;
export const MAX_STAMPS = 2 ** 20;

/** How many voxels wide the brush is. */
export function brushWidth(radius: number, frame: Frame): Vec3 {
  const width = vec3((axis) => Math.max(Math.round((2 * radius) / frame.voxelSize[axis]), 1));
  const widest = Math.max(...width);
  if (widest <= MAX_BRUSH_WIDTH) return width;
  const message = `A brush is ${formatCount(widest)} voxels wide, and the most is ${formatCount(MAX_BRUSH_WIDTH)}.`;
  throw new CapacityError(message, widest / MAX_BRUSH_WIDTH);
}

/** The lowest voxel of the brush's box when its centre is as near to a world position as whole voxels allow. */
export function brushCorner(position: Vec3, width: Vec3, frame: Frame): Vec3 {
  const centre = inFrame(frame, position);
  // An even brush on a voxel's centre is a tie, which rounding errors must not decide.
  return vec3((axis) => Math.floor(centre[axis] + 1 - width[axis] / 2 + (width[axis] % 2 ? 0 : 1e-6)));
}

/** Joins the corners by steps of at most one voxel on each axis, in a list for each piece between jumps. */
function joined(corners: readonly Vec3[], jumps: ReadonlySet<number>): Vec3[][] {
  const pieces: Vec3[][] = [];
  let length = 0;
  corners.forEach((to, index) => {
    if (index === 0 || jumps.has(index)) return void pieces.push([to]);
    const from = corners[index - 1];
    const steps = Math.max(...vec3((axis) => Math.abs(to[axis] - from[axis])));
    length += steps;
    if (length >= MAX_STAMPS)
      throw new CapacityError(`A stroke may be at most ${formatCount(MAX_STAMPS)} voxels long.`);
    const piece = pieces[pieces.length - 1];
    for (let step = 1; step <= steps; step++) {
      piece.push(vec3((axis) => from[axis] + Math.round(((to[axis] - from[axis]) * step) / steps)));
    }
  });
  return pieces;
}

/** Every corner that the brush takes, in the frame's indices: a list for each piece and each mirror image of one. */
export function stampsOf({ path, jumps, mirror = {} }: Sweep, width: Vec3, frame: Frame): Vec3[][] {
  const corners = path.map((position) => brushCorner(position, width, frame));
  let images = joined(corners, new Set(jumps));
  const planes = [mirror.x, mirror.y, mirror.z];
  for (const across of AXES) {
    const plane = planes[across];
    if (plane === undefined) continue;
    const sum = Math.round((2 * (plane - frame.origin[across])) / frame.voxelSize[across]) - width[across] + 1;
    const reflect = (corner: Vec3) => vec3((axis) => (axis === across ? sum - corner[axis] : corner[axis]));
    images = images.flatMap((stamps) => [stamps, stamps.map(reflect)]);
  }
  return images;
}

/** What is left of a stroke once its first `done` points have been applied. The two give the whole stroke's result. */
export function restOfStroke(stroke: Stroke, done: number): Stroke {
  const first = Math.max(done - 1, 0);
  const jumps = stroke.jumps?.filter((point) => point > first).map((point) => point - first);
  return { ...stroke, path: stroke.path.slice(first), jumps };
}
