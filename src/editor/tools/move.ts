import { Move } from 'lucide-react';
import type { Vec3 } from '../../base/vec3';
import type { ScreenPoint } from '../../viewer/types';
import { along, minus } from '../../viewer/vectors';
import { cancelGesture, endGesture } from '../state/changes';
import { activeSummaryOf } from '../state/store';
import { CLICK_REACH, depthAxis, onPlane, type Plane, planeAcross } from './aim';
import { movedBy, moveSelectionTo } from './move-selection';
import { MoveOptions } from './options/move-options';
import { clearSelection, moveOfSelection } from './selection';
import { voxelsAlong } from './space';
import { useTools } from './store';
import type { Tool, ToolContext, ToolSession } from './tool';

function startMove({ viewport, queue }: ToolContext): ToolSession {
  let grip: { readonly plane: Plane; readonly from?: Vec3; readonly before: Vec3 } | undefined;
  const drag = (pointer: ScreenPoint) =>
    queue.add(() => {
      const space = activeSummaryOf()?.result;
      const to = grip && onPlane(viewport, pointer, grip.plane);
      if (!grip?.from || !to || !space) return;
      const { from, before } = grip;
      moveSelectionTo(along(before, voxelsAlong(space, minus(to, from)), 1), 'move selection');
    });
  return {
    down(pointer) {
      const { selection, isInverted } = useTools.getState();
      if (selection.length === 0 || isInverted) return false;
      queue.addWhenBuilt(async () => {
        const pick = await viewport.pick(pointer, { reach: CLICK_REACH });
        const plane = planeAcross(depthAxis(viewport), pick?.position ?? viewport.camera.target);
        grip = { plane, from: onPlane(viewport, pointer, plane), before: movedBy() };
      });
      return true;
    },
    drag,
    up(pointer) {
      drag(pointer);
      queue.add(endGesture);
      queue.expectEdit();
    },
    cancel: () => queue.add(cancelGesture),
    stop: () => queue.add(() => moveOfSelection() && clearSelection()),
  };
}

export const move: Tool = {
  label: 'Move selection',
  icon: Move,
  key: 'm',
  help: 'Drag the selection, or type how many voxels it moves',
  Options: MoveOptions,
  start: startMove,
};
