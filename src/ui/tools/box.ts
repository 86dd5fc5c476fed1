import { Box as BoxIcon } from 'lucide-react';
import { type Box, type Vec3, vec3 } from '../../base/vec3';
import type { Selection } from '../../grid/edits/types';
import { indexOf, worldBounds } from '../../grid/lattice';
import type { ScreenPoint } from '../../viewport/types';
import type { Viewport } from '../../viewport/viewport';
import { activeResult } from '../state/runtime';
import { depthAxis, onPlane, pickAndChoose, pixelsBetween, planeAcross } from './aim';
import { CombineOptions } from './options/combine-options';
import { enqueue, enqueueWhenBuilt } from './queue';
import { combined, combineOf } from './selection';
import { type Combine, useTools } from './store';
import type { Tool, ToolSession } from './tool';

const CLICK_PIXELS = 4;

/** The whole voxels between two corners, and all the way through the grid in depth. */
function boxBetween(viewport: Viewport, from: Vec3, at: ScreenPoint): Box | undefined {
  const depth = depthAxis(viewport);
  const to = onPlane(viewport, at, planeAcross(depth, from));
  const grid = activeResult()?.grid;
  const bounds = grid?.topology.bounds;
  if (!to || !bounds) return undefined;
  const corner = (side: keyof Box) =>
    vec3((axis) =>
      axis === depth ? bounds[side][axis] : indexOf(grid.lattice, Math[side](from[axis], to[axis]), axis),
    );
  return worldBounds(grid.lattice, { min: corner('min'), max: corner('max') });
}

function startBox(viewport: Viewport): ToolSession {
  /** The box is one step after `before`, which its handles go on changing. */
  let drawn:
    { readonly before: Selection; readonly combine: Combine; readonly start: ScreenPoint; from?: Vec3 } | undefined;
  function show(box: Box | undefined): void {
    if (!drawn) return;
    const selection = combined(drawn.before, drawn.combine, box && { shape: 'box', ...box });
    useTools.setState(useTools.getState().tool === 'box' ? { selection, box: box ?? null } : { selection });
  }
  const drag = (pointer: ScreenPoint) =>
    enqueue(() => {
      const from = drawn && pixelsBetween(drawn.start, pointer) >= CLICK_PIXELS ? drawn.from : undefined;
      show(from && boxBetween(viewport, from, pointer));
    });
  return {
    down(start) {
      const combine = combineOf(start.event);
      enqueueWhenBuilt(async () => {
        const pick = await pickAndChoose(viewport, start);
        const from =
          pick?.position ?? onPlane(viewport, start, planeAcross(depthAxis(viewport), viewport.camera.target));
        drawn = { before: useTools.getState().selection, combine, start, from };
      });
      return true;
    },
    drag,
    up: drag,
    cancel: () => enqueue(() => drawn && useTools.setState({ selection: drawn.before, box: null })),
    resize: show,
  };
}

export const box: Tool = {
  label: 'Box select',
  icon: BoxIcon,
  key: 'x',
  help: 'Drag out a box, then adjust its handles',
  Options: CombineOptions,
  start: startBox,
};
