import { AXES, type Axis, type Box, vec3, type Vec3 } from '../base/vec3';
import type { Lens } from './lens';
import type { ScreenPoint } from './types';
import { alongAxis, centreOf } from './vectors';

/** In CSS pixels. */
const GRAB_RADIUS = 16;

/** The middle of a face of the crop box. */
export interface CropHandle {
  readonly axis: Axis;
  readonly side: keyof Box;
  readonly position: Vec3;
}

export function cropHandles(box: Box): CropHandle[] {
  const centre = centreOf(box);
  return AXES.flatMap((axis) =>
    (['min', 'max'] as const).map((side) => {
      return { axis, side, position: vec3((other) => (other === axis ? box[side] : centre)[other]) };
    }),
  );
}

function slideTo(lens: Lens, { axis, position }: CropHandle, point: ScreenPoint): number {
  return alongAxis(lens.ray(point), position, axis);
}

/** If a handle lies under `from`, the box that results from dragging it to any other point. */
export function grabCropHandle(lens: Lens, box: Box, from: ScreenPoint): ((to: ScreenPoint) => Box) | undefined {
  const reach = (handle: CropHandle) => {
    const at = lens.project(handle.position);
    return at && !Number.isNaN(slideTo(lens, handle, from)) ? Math.hypot(at.x - from.x, at.y - from.y) : Infinity;
  };
  const handle = cropHandles(box).reduce((best, next) => (reach(next) < reach(best) ? next : best));
  if (reach(handle) > GRAB_RADIUS) return undefined;
  const { axis, side } = handle;
  return (to) => {
    const moved = box[side][axis] + (slideTo(lens, handle, to) - slideTo(lens, handle, from) || 0);
    const value = side === 'min' ? Math.min(moved, box.max[axis]) : Math.max(moved, box.min[axis]);
    return { ...box, [side]: vec3((other) => (other === axis ? value : box[side][other])) };
  };
}
