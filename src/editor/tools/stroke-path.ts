import { dequal } from 'dequal/lite';
import { AXES, type Box, type Vec3 } from '../../base/vec3';
import type { Smoothing, Stroke } from '../../engine/plain';
import type { Pick, ScreenPoint } from '../../viewer/types';
import { along, dot, minus, sizeOf, unit } from '../../viewer/vectors';
import type { SessionView } from '../../worker/session-view';
import { CLICK_REACH, onPlane, pixelsBetween, type Plane, planeAcross, towardsViewer, upAxis } from './aim';
import { centreNear, centreOfVoxel, type Space, voxelWidths } from './space';

/** A quick drag is aimed again this often, in CSS pixels, so that it follows the surface. */
const AIM_PIXELS = 8;
/** A step that goes this many times further in depth than across the screen has left its surface. */
const STEEPEST = 4;

type Brush = { readonly kind: (Stroke | Smoothing)['kind']; readonly radius: number };

/** How far from the pointer, in CSS pixels, a brush looks for a surface. */
export function reachOf(viewport: SessionView, { radius }: Brush): number {
  return Math.max(radius / viewport.view.unitsPerPixel, CLICK_REACH);
}

/**
 * Where the brush goes for a hit: `add` builds on the face, and the others work on the voxel. If the hit is beside the
 * pointer, the brush stays as near to the pointer as it can while it covers that voxel.
 */
export function brushAt(
  viewport: SessionView,
  { kind, radius }: Brush,
  space: Space,
  at: ScreenPoint,
  pick: Pick,
): Vec3 {
  const { centre, ijk, normal, position } = pick;
  const voxel = kind === 'add' ? centreOfVoxel(space, along(ijk, normal, 1)) : centre;
  const { origin, direction } = viewport.ray(at);
  const toEye = minus(origin, position);
  const toPointer = along(toEye, direction, -dot(toEye, direction));
  const leeway = radius - 1.5 * Math.max(...voxelWidths(space));
  if (leeway <= 0) return voxel;
  return centreNear(space, along(voxel, toPointer, Math.min(leeway / Math.hypot(...toPointer), 1)));
}

function isBeside(bounds: Box, position: Vec3): boolean {
  const margin = Math.hypot(...sizeOf(bounds)) / 4;
  return AXES.every((axis) => position[axis] > bounds.min[axis] - margin && position[axis] < bounds.max[axis] + margin);
}

/** Where `add` starts off the model: on the ground beside it, or else on a plane that faces the camera. */
export function brushInAir(viewport: SessionView, space: Space, at: ScreenPoint): { centre: Vec3; plane: Plane } {
  const {
    camera: { target },
    bounds,
  } = viewport;
  const up = upAxis(viewport);
  const height = (bounds?.min[up] ?? 0) + voxelWidths(space)[up] / 2;
  const ground = planeAcross(up, along(target, unit(up), height - target[up]));
  const onGround = onPlane(viewport, at, ground);
  // Far behind the model, a stroke on the ground would only look as if it were next to it.
  const isNear = onGround && (!bounds || isBeside(bounds, onGround));
  const plane = isNear ? ground : { point: target, normal: towardsViewer(viewport) };
  return { centre: centreNear(space, onPlane(viewport, at, plane) ?? target), plane };
}

/**
 * Turns a drag into a path in the world. It aims at the grid as it was when the drag began, or else an eraser would
 * dig and added voxels would pile up towards the camera.
 */
export class StrokePath {
  readonly path: Vec3[] = [];
  readonly jumps: number[] = [];
  private lastPoint?: ScreenPoint;
  /** Where the stroke goes on when it runs off the model. */
  private plane?: Plane;

  constructor(
    private readonly viewport: SessionView,
    readonly space: Space,
    private readonly brush: Brush,
  ) {}

  async extend(points: readonly ScreenPoint[]): Promise<void> {
    const { viewport, space, brush } = this;
    const reach = reachOf(viewport, brush);
    const aims = points.flatMap((point) => this.stepsTo(point));
    const picks = await Promise.all(aims.map((point) => viewport.pick(point, { reach, isBeforeStroke: true })));
    picks.forEach((pick, index) => {
      if (pick) {
        const centre = brushAt(viewport, brush, space, aims[index], pick);
        this.plane = { point: centre, normal: towardsViewer(viewport) };
        this.append(centre);
      } else if (this.plane) {
        const position = onPlane(viewport, aims[index], this.plane);
        if (position) this.append(centreNear(space, position));
      } else if (brush.kind === 'add') {
        const { centre, plane } = brushInAir(viewport, space, aims[index]);
        this.plane = plane;
        this.append(centre);
      }
    });
  }

  private stepsTo(to: ScreenPoint): ScreenPoint[] {
    const from = this.lastPoint ?? to;
    const steps = Math.max(Math.ceil(pixelsBetween(from, to) / AIM_PIXELS), 1);
    this.lastPoint = to;
    return Array.from({ length: steps }, (_, index) => {
      const share = (index + 1) / steps;
      return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
    });
  }

  private append(centre: Vec3): void {
    const last = this.path.at(-1);
    if (dequal(last, centre)) return;
    if (last) {
      const step = minus(centre, last);
      const sight = this.viewport.ray(this.viewport.project(centre) ?? { x: 0, y: 0 }).direction;
      const depth = dot(step, sight);
      const across = Math.hypot(...along(step, sight, -depth));
      const slack = 2 * Math.max(this.brush.radius, ...voxelWidths(this.space));
      if (Math.abs(depth) > STEEPEST * across + slack) this.jumps.push(this.path.length);
    }
    this.path.push(centre);
  }
}
