import { AXES, type Axis, type Vec3, ZERO } from '../../base/vec3';
import type { HalfSpace } from '../../engine/plain';
import type { GridSummary } from '../../engine/session/summary';
import type { Pick, ScreenPoint } from '../../viewer/types';
import { along, dot, minus, unit } from '../../viewer/vectors';
import type { SessionView } from '../../worker/session-view';
import { activeSummaryOf, chooseGrid, useEditor } from '../state/store';
import { centreOfVoxel, type Space, voxelWidths } from './space';

/** From this pitch on, in radians, the user is looking down on the model. */
const OVERHEAD_PITCH = 0.3;
/** Further off than this many camera distances, a plane is seen too flat to aim at. */
const FURTHEST = 8;

/** A click this many CSS pixels from a voxel still takes it, since the voxels of a scan are small and far apart. */
export const CLICK_REACH = 6;

export interface Plane {
  readonly point: Vec3;
  readonly normal: Vec3;
}

export function upAxis(viewport: SessionView): Axis {
  return viewport.options.up === 'y' ? 1 : 2;
}

/** From the model to the camera. */
export function towardsViewer({ view }: SessionView): Vec3 {
  return [view.axes[0][2], view.axes[1][2], view.axes[2][2]];
}

/** The axis that the camera looks along, more or less. Drags move in the other two. */
export function depthAxis(viewport: SessionView): Axis {
  if (Math.abs(viewport.camera.pitch) > OVERHEAD_PITCH) return upAxis(viewport);
  const facing = towardsViewer(viewport).map(Math.abs);
  return AXES.reduce((best, axis) => (facing[axis] > facing[best] ? axis : best));
}

export function planeAcross(axis: Axis, point: Vec3): Plane {
  return { point, normal: unit(axis) };
}

/** Where the ray through a point of the screen meets a plane. */
export function onPlane(viewport: SessionView, at: ScreenPoint, { point, normal }: Plane): Vec3 | undefined {
  const { origin, direction } = viewport.ray(at);
  const distance = dot(minus(point, origin), normal) / dot(direction, normal);
  const hit = along(origin, direction, distance);
  const isNear = Math.hypot(...minus(hit, point)) < FURTHEST * viewport.camera.distance;
  return isNear && (distance > 0 || viewport.options.orthographic) ? hit : undefined;
}

/** The active grid or, while that is hidden, the first one in the picture. */
export function shownGrid(): GridSummary | undefined {
  return [activeSummaryOf(), ...(useEditor.getState().summary?.grids ?? [])].find((grid) => grid?.isShown);
}

export function chooseShownGrid(): void {
  const shown = shownGrid();
  if (shown && shown !== activeSummaryOf()) chooseGrid(shown.id);
}

/** The section plane, moved to the face of the last voxels that it shows so that no centre lies on it. */
export function visibleSide(space: Space | undefined): HalfSpace | undefined {
  const { section } = useEditor.getState().view;
  if (!section || !space) return undefined;
  const { axis, position, flip } = section;
  const [origin, size] = [centreOfVoxel(space, ZERO)[axis], voxelWidths(space)[axis]];
  const face = flip ? Math.ceil((position - origin) / size) - 0.5 : Math.floor((position - origin) / size) + 0.5;
  return { point: unit(axis, origin + face * size), normal: unit(axis, flip ? 1 : -1) };
}

/** The voxel at or near a point. Its grid becomes the one that tools act on. */
export async function pickAndChoose(viewport: SessionView, at: ScreenPoint): Promise<Pick | null> {
  const pick = await viewport.pick(at, { reach: CLICK_REACH });
  if (pick) chooseGrid(pick.grid);
  return pick;
}

export function pixelsBetween(a: ScreenPoint, b: ScreenPoint): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
