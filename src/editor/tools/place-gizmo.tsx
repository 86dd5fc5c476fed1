import { create } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import type { Vec3 } from '../../base/vec3';
import { AXIS_COLORS, LAYER_COLORS } from '../../viewer/palette';
import { centreOf } from '../../viewer/vectors';
import { useViewport } from '../state/connection';
import { activeSummaryOf, type EditorState, useEditor } from '../state/store';
import { useViewInfo } from '../view/use-viewport-value';
import { type Handle, handlesAt } from './place-handles';

/** The handle under the pointer, or being dragged. */
export const useGrip = create<{ readonly handle?: Handle }>(() => ({}));

/** Turning and scaling about it leave it where it is. */
export function centreOfActive(state?: EditorState): Vec3 | undefined {
  const grid = activeSummaryOf(state);
  return grid?.isShown && grid.result.worldBounds ? centreOf(grid.result.worldBounds) : undefined;
}

function Shape({ handle: { op, axis, points }, isLit }: { handle: Handle; isLit: boolean }) {
  const color = isLit ? LAYER_COLORS.highlight : op === 'scale' ? 'white' : AXIS_COLORS[axis];
  const [first, last] = [points[0], points[points.length - 1]];
  const heading = (Math.atan2(last.y - first.y, last.x - first.x) * 180) / Math.PI;
  const line = points.map(({ x, y }) => `${x},${y}`).join(' ');
  const tip = { translate: 'M6 0 -9 6V-6Z', scale: 'M-6 -6H6V6H-6Z', rotate: '' }[op];
  return (
    <g data-handle={`${op} ${axis}`} fill="none">
      <polyline points={line} stroke="#0008" strokeWidth={4.5} />
      <polyline points={line} stroke={color} strokeWidth={2.5} />
      <path d={tip} transform={`translate(${last.x} ${last.y}) rotate(${heading})`} fill={color} stroke="#0008" />
    </g>
  );
}

export function PlaceGizmo() {
  const viewport = useViewport();
  const centre = useEditor(useShallow(centreOfActive));
  const lit = useGrip(({ handle }) => handle && `${handle.op} ${handle.axis}`);
  const view = useViewInfo();
  if (!viewport || !view || !centre) return null;
  return handlesAt(viewport, centre)
    .toReversed()
    .map((handle) => {
      const key = `${handle.op} ${handle.axis}`;
      return <Shape key={key} handle={handle} isLit={key === lit} />;
    });
}
