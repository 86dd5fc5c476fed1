import { AXES, type Axis, type Vec3 } from '../../base/vec3';
import type { SessionView } from '../../worker/session-view';
import type { ScreenPoint } from '../../viewer/types';
import { along, dot, minus, unit } from '../../viewer/vectors';
import { pixelsBetween, towardsViewer } from './aim';

/** In CSS pixels. */
const ARROW = { from: 20, to: 104 };
const RING_RADIUS = 68;
const GRAB_REACH = 10;
const RING_POINTS = 64;
/** An arrow that is seen nearly end on, or a ring nearly edge on, could not be dragged. */
const LEAST_VISIBLE = 0.2;

export interface Handle {
  readonly op: 'translate' | 'rotate' | 'scale';
  readonly axis: Axis;
  /** Close enough together that the nearest of them tells how near the handle is. */
  readonly points: readonly ScreenPoint[];
}

/** The handles around a place in the world, which are equally large at any distance. Earlier ones are grabbed first. */
export function handlesAt(viewport: SessionView, centre: Vec3): Handle[] {
  const middle = viewport.project(centre);
  if (!middle) return [];
  const { camera, view, options } = viewport;
  const back = towardsViewer(viewport);
  const depth = options.orthographic ? 1 : 1 - dot(minus(centre, camera.target), back) / camera.distance;
  const at = (offset: Vec3) => viewport.project(along(centre, offset, view.unitsPerPixel * depth)) ?? middle;
  const sight = viewport.ray(middle).direction;

  const arrows = AXES.filter((axis) => 1 - sight[axis] ** 2 > LEAST_VISIBLE ** 2).map((axis): Handle => {
    const lengths = Array.from({ length: 15 }, (_, step) => ARROW.from + ((ARROW.to - ARROW.from) * step) / 14);
    return { op: 'translate', axis, points: lengths.map((length) => at(unit(axis, length))) };
  });
  const rings = AXES.filter((axis) => Math.abs(sight[axis]) > LEAST_VISIBLE).map((axis): Handle => {
    const [u, v] = [1, 2].map((step) => ((axis + step) % 3) as Axis);
    const points = Array.from({ length: RING_POINTS + 1 }, (_, step) => {
      const angle = (2 * Math.PI * step) / RING_POINTS;
      return at(along(unit(u, RING_RADIUS * Math.cos(angle)), unit(v), RING_RADIUS * Math.sin(angle)));
    });
    return { op: 'rotate', axis, points };
  });
  return [{ op: 'scale', axis: 0, points: [middle] }, ...arrows, ...rings];
}

export function handleUnder(handles: readonly Handle[], pointer: ScreenPoint): Handle | undefined {
  const reach = ({ points }: Handle) => Math.min(...points.map((point) => pixelsBetween(point, pointer)));
  const near = handles.filter((handle) => reach(handle) <= GRAB_REACH);
  return near.filter(({ op }) => op === near[0].op).toSorted((a, b) => reach(a) - reach(b))[0];
}
