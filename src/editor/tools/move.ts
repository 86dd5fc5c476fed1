import { Move } from 'lucide-react';
import { vec3, type Vec3 } from '../../base/vec3';
import type { ScreenPoint } from '../../viewer/types';
import type { Viewport } from '../../viewer/viewport';
import { cancelGesture, endGesture } from '../state/changes';
import { activeResult } from '../state/runtime';
import { CLICK_REACH, depthAxis, onPlane, type Plane, planeAcross } from './aim';
import { movedBy, moveSelectionTo } from './move-selection';
import { MoveOptions } from './options/move-options';
import { enqueue, enqueueWhenBuilt } from './queue';
import { clearSelection, moveOfSelection } from './selection';
import { useTools } from './store';
import type { Tool, ToolSession } from './tool';

function startMove(viewport: Viewport): ToolSession {
  let grip: { readonly plane: Plane; readonly from?: Vec3; readonly before: Vec3 } | undefined;
  const drag = (pointer: ScreenPoint) =>
    enqueue(() => {
      const size = activeResult()?.grid.lattice.voxelSize;
      const to = grip && onPlane(viewport, pointer, grip.plane);
      if (!grip?.from || !to || !size) return;
      const { from, before } = grip;
      moveSelectionTo(
        vec3((axis) => before[axis] + Math.round((to[axis] - from[axis]) / size[axis])),
        'move selection',
      );
    });
  return {
    down(pointer) {
      if (useTools.getState().selection.length === 0) return false;
      enqueueWhenBuilt(async () => {
        const pick = await viewport.pick(pointer, { reach: CLICK_REACH });
        const plane = planeAcross(depthAxis(viewport), pick?.position ?? viewport.camera.target);
        grip = { plane, from: onPlane(viewport, pointer, plane), before: movedBy() };
      });
      return true;
    },
    drag,
    up(pointer) {
      drag(pointer);
      enqueue(endGesture);
    },
    cancel: () => enqueue(cancelGesture),
    stop: () => enqueue(() => moveOfSelection() && clearSelection()),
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
