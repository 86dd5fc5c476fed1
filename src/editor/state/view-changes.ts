import type { Axis } from '../../base/vec3';
import type { AxisView, Layers } from '../../viewer/types';
import type { SessionView } from '../../worker/session-view';
import { busyDuring } from './busy';
import { useConnection } from './connection';
import { changeView, useEditor } from './store';

export function toggleLayer(layer: keyof Layers): void {
  const { layers } = useEditor.getState().view;
  changeView({ layers: { ...layers, [layer]: !layers[layer] } });
}

export function toggleOrthographic(): void {
  changeView({ orthographic: !useEditor.getState().view.orthographic });
}

/** Cuts through the middle, and hides the half that is nearer to the camera. */
export function cutAlong(axis: Axis): void {
  const { viewport } = useConnection.getState();
  const bounds = viewport?.bounds;
  if (!viewport || !bounds) return;
  const [, , towardsViewer] = viewport.view.axes[axis];
  changeView({ section: { axis, position: (bounds.min[axis] + bounds.max[axis]) / 2, flip: towardsViewer < 0 } });
}

export function toggleSection(): void {
  const { view, summary } = useEditor.getState();
  if (view.section) changeView({ section: null });
  else cutAlong(summary?.up === 'y' ? 2 : 1);
}

function moveCamera(move: (viewport: SessionView) => void): void {
  const { viewport } = useConnection.getState();
  if (!viewport) return;
  move(viewport);
  void busyDuring(viewport.settled());
}

export function frameAll(): void {
  moveCamera((viewport) => viewport.frame());
}

export function look(view: AxisView): void {
  moveCamera((viewport) => viewport.look(view));
}

export const PICTURE_ID = 'picture';

/** Arrows, plus, minus and Enter then go to it. */
export function focusPicture(): void {
  document.getElementById(PICTURE_ID)?.focus();
}
