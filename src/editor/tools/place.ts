import { Move3d } from 'lucide-react';
import type { Vec3 } from '../../base/vec3';
import { addStep, changeStep } from '../../engine/changes';
import { createStep, definitionOf, type Step } from '../../engine/steps/step';
import { scaleOf } from '../../model/placement';
import type { SessionView } from '../../worker/session-view';
import type { ToolPointer } from '../../viewer/types';
import { alongAxis, minus, unit } from '../../viewer/vectors';
import { formatNumber } from '../format';
import { cancelGesture, endGesture } from '../state/changes';
import { changeActiveGrid } from '../state/grid-changes';
import { activeSummaryOf } from '../state/store';
import { chooseShownGrid, onPlane, pickAndChoose, planeAcross } from './aim';
import { centreOfActive, PlaceGizmo, useGrip } from './place-gizmo';
import { type Handle, handlesAt, handleUnder } from './place-handles';
import type { Tool, ToolContext, ToolSession } from './tool';

/** A drag this many CSS pixels right or up doubles the size. */
const DOUBLING_PIXELS = 120;
const COARSE_DEGREES = 15;

const rounded = (value: number, step: number) => Number(formatNumber(Math.round(value / step) * step, 12));

/** The step that a drag from `start` has made so far, or none while it changes nothing. */
function stepOf(viewport: SessionView, { op, axis }: Handle, centre: Vec3, start: ToolPointer, now: ToolPointer) {
  const isCoarse = now.event.shiftKey;
  if (op === 'scale') {
    const doublings = (now.x - start.x + start.y - now.y) / DOUBLING_PIXELS;
    const factor = Number(formatNumber(2 ** (isCoarse ? Math.round(doublings) : doublings), 3));
    return factor === 1 ? undefined : createStep(op, { factor, centre });
  }
  if (op === 'translate') {
    const [from, to] = [start, now].map((point) => alongAxis(viewport.ray(point), centre, axis));
    const result = activeSummaryOf()?.result;
    // By whole voxels, so that the grid still lines up with those that it did.
    const voxel = (result?.lattice.voxelSize[axis] ?? 1) * scaleOf(result?.placement);
    const by = rounded(to - from, isCoarse ? 8 * voxel : voxel);
    return by ? createStep(op, { by: unit(axis, by) }) : undefined;
  }
  const [from, to] = [start, now].map((point) => {
    const arm = minus(onPlane(viewport, point, planeAcross(axis, centre)) ?? [NaN, NaN, NaN], centre);
    return (Math.atan2(arm[(axis + 2) % 3], arm[(axis + 1) % 3]) * 180) / Math.PI;
  });
  const degrees = rounded(((to - from + 540) % 360) - 180, isCoarse ? COARSE_DEGREES : 1);
  return degrees ? createStep(op, { axis: (['x', 'y', 'z'] as const)[axis], degrees, centre }) : undefined;
}

function record(step: Step): void {
  changeActiveGrid(
    (recipe, grid) =>
      grid.steps.some(({ id }) => id === step.id)
        ? changeStep(recipe, grid.id, step.id, { params: step.params })
        : addStep(recipe, grid.id, step),
    definitionOf(step.op).label,
    step.id,
  );
}

function startPlacing({ viewport, queue }: ToolContext): ToolSession {
  let grip: { handle: Handle; centre: Vec3; start: ToolPointer; id: string } | undefined;
  function aim(pointer: ToolPointer | null) {
    const centre = centreOfActive();
    const handle = pointer && centre ? handleUnder(handlesAt(viewport, centre), pointer) : undefined;
    useGrip.setState({ handle });
    return centre && handle && { centre, handle };
  }
  function drag(pointer: ToolPointer): void {
    if (!grip) return;
    const step = stepOf(viewport, grip.handle, grip.centre, grip.start, pointer);
    if (step) record({ ...step, id: grip.id });
    else cancelGesture();
  }
  chooseShownGrid();
  return {
    hover: aim,
    down(start) {
      const aimed = aim(start);
      grip = aimed && { ...aimed, start, id: crypto.randomUUID() };
      return grip !== undefined;
    },
    drag,
    up(pointer) {
      drag(pointer);
      endGesture();
    },
    cancel: cancelGesture,
    click: (pointer) => queue.addWhenBuilt(async () => void (await pickAndChoose(viewport, pointer))),
    stop: () => aim(null),
  };
}

export const place: Tool = {
  label: 'Place grid',
  icon: Move3d,
  key: 't',
  help: 'Drag an arrow to move the grid, a ring to turn it, or the square to scale it. Shift takes larger steps',
  Overlay: PlaceGizmo,
  start: startPlacing,
};
