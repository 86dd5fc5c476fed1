import { dequal } from 'dequal/lite';
import { dispose } from '../../base/disposable';
import { type Vec3, vec3 } from '../../base/vec3';
import type { Stroke } from '../../grid/edits/types';
import type { Grid } from '../../grid/grid';
import { indexOf, type Lattice, worldOf } from '../../grid/lattice';
import type { Pick, ScreenPoint } from '../../viewport/types';
import { along, dot, minus, unit } from '../../viewport/vectors';
import type { Viewport } from '../../viewport/viewport';
import { onPlane, pixelsBetween, type Plane, planeAcross, towardsViewer, upAxis } from './aim';

/** A quick drag is aimed again this often, in CSS pixels, so that it follows the surface. */
const AIM_PIXELS = 8;
/** A step that goes this many times further in depth than across the screen has left its surface. */
const STEEPEST = 4;

function centreNear(lattice: Lattice, position: Vec3): Vec3 {
  return worldOf(
    lattice,
    vec3((axis) => indexOf(lattice, position[axis], axis)),
  );
}

/** Where the brush goes for a hit: `add` builds on the face, and the others work on the voxel. */
export function brushAt(kind: Stroke['kind'], lattice: Lattice, { centre, normal }: Pick): Vec3 {
  return kind === 'add' ? vec3((axis) => centre[axis] + normal[axis] * lattice.voxelSize[axis]) : centre;
}

/** Where `add` starts beside the model: on the ground, or on a plane that faces the camera if that is out of sight. */
export function brushInAir(viewport: Viewport, lattice: Lattice, at: ScreenPoint): { centre: Vec3; plane: Plane } {
  const { target } = viewport.camera;
  const up = upAxis(viewport);
  const height = (viewport.bounds?.min[up] ?? 0) + lattice.voxelSize[up] / 2;
  const ground = planeAcross(up, along(target, unit(up), height - target[up]));
  const plane = onPlane(viewport, at, ground) ? ground : { point: target, normal: towardsViewer(viewport) };
  return { centre: centreNear(lattice, onPlane(viewport, at, plane) ?? target), plane };
}

/**
 * Turns a drag into a path in the world. It aims at the grid as it was when the drag began, or else an eraser would
 * dig and added voxels would pile up towards the camera.
 */
export class StrokePath implements Disposable {
  readonly path: Vec3[] = [];
  readonly jumps: number[] = [];
  private readonly grid: Grid;
  private lastPoint?: ScreenPoint;
  /** Where the stroke goes on when it runs off the model. */
  private plane?: Plane;

  constructor(
    private readonly viewport: Viewport,
    grid: Grid,
    private readonly kind: Stroke['kind'],
    private readonly radius: number,
  ) {
    this.grid = grid.share();
  }

  get lattice(): Lattice {
    return this.grid.lattice;
  }

  async extend(points: readonly ScreenPoint[]): Promise<void> {
    const { viewport, grid, lattice, kind } = this;
    const aims = points.flatMap((point) => this.stepsTo(point));
    const picks = await Promise.all(aims.map((point) => viewport.pick(point, { grid })));
    picks.forEach((pick, index) => {
      if (pick) {
        const centre = brushAt(kind, lattice, pick);
        this.plane = { point: centre, normal: towardsViewer(viewport) };
        this.append(centre);
      } else if (this.plane) {
        const position = onPlane(viewport, aims[index], this.plane);
        if (position) this.append(centreNear(lattice, position));
      } else if (kind === 'add') {
        const { centre, plane } = brushInAir(viewport, lattice, aims[index]);
        this.plane = plane;
        this.append(centre);
      }
    });
  }

  [Symbol.dispose](): void {
    dispose(this.grid);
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
      const slack = 2 * Math.max(this.radius, ...this.lattice.voxelSize);
      if (Math.abs(depth) > STEEPEST * across + slack) this.jumps.push(this.path.length);
    }
    this.path.push(centre);
  }
}
