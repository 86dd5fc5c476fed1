import { Lasso, SquareDashed } from 'lucide-react';
import { MAX_POLYGON_POINTS, type PolygonRegion, type Vec2 } from '../../engine/plain';
import type { ScreenPoint, ToolPointer } from '../../viewer/types';
import type { SessionView } from '../../worker/session-view';
import { activeSummaryOf } from '../state/store';
import { chooseShownGrid, pixelsBetween, visibleSide } from './aim';
import { CombineOptions } from './options/combine-options';
import { combineOf, select } from './selection';
import { type Combine, useTools } from './store';
import type { Tool, ToolContext, ToolSession } from './tool';

/** A shorter drag is a click, and closer points add nothing to a lasso. */
const LEAST_PIXELS = 3;
/** Of the picture's shorter side. */
const SQUARE_SHARE = 0.25;

function regionOf(viewport: SessionView, outline: readonly ScreenPoint[], { event }: ToolPointer): PolygonRegion {
  const { clientWidth, clientHeight } = event.target as HTMLCanvasElement;
  const stride = Math.ceil(outline.length / MAX_POLYGON_POINTS);
  const points = outline
    .filter((_, index) => index % stride === 0)
    .map(({ x, y }): Vec2 => [(2 * x) / clientWidth - 1, 1 - (2 * y) / clientHeight]);
  return {
    shape: 'polygon',
    viewProjection: viewport.viewProjection(),
    points,
    within: visibleSide(activeSummaryOf()?.result),
  };
}

type Grow = (outline: readonly ScreenPoint[], to: ScreenPoint) => readonly ScreenPoint[];

export const growRectangle: Grow = ([from], to) => [from, { x: to.x, y: from.y }, to, { x: from.x, y: to.y }];

/** Keys draw no outline, so they have a square in the middle, to pan and zoom the model into. */
function squareAround(pointer: ToolPointer | null): readonly ScreenPoint[] | null {
  if (!(pointer?.event instanceof KeyboardEvent)) return null;
  const { x, y } = pointer;
  const half = Math.min(x, y) * SQUARE_SHARE;
  return growRectangle([{ x: x - half, y: y - half }], { x: x + half, y: y + half });
}

const growLasso: Grow = (outline, to) =>
  pixelsBetween(outline[outline.length - 1], to) < LEAST_PIXELS ? outline : [...outline, to];

/** Draws an outline on the screen, and hands over what lies behind it. A click gives no region. */
export function startOutline(
  { viewport, queue }: ToolContext,
  grow: Grow,
  finish: (combine: Combine, region: PolygonRegion | undefined) => void | Promise<void>,
): ToolSession {
  let combine: Combine = 'new';
  const drag = ({ x, y }: ScreenPoint) =>
    useTools.setState(({ outline }) => ({ outline: outline && grow(outline, { x, y }) }));
  const cancel = () => useTools.setState({ outline: null });
  return {
    down({ x, y, event }) {
      chooseShownGrid();
      combine = combineOf(event);
      useTools.setState({ outline: [{ x, y }] });
      return true;
    },
    drag,
    hover: (pointer) => useTools.setState({ outline: squareAround(pointer) }),
    up(pointer) {
      drag(pointer);
      const [outline, how] = [squareAround(pointer) ?? useTools.getState().outline ?? [], combine];
      const hasArea = outline.length > 2 && outline.some((point) => pixelsBetween(point, outline[0]) >= LEAST_PIXELS);
      const region = hasArea ? regionOf(viewport, outline, pointer) : undefined;
      cancel();
      queue.addWhenBuilt(() => finish(how, region));
    },
    cancel,
  };
}

export const rectangle: Tool = {
  label: 'Rectangle select',
  icon: SquareDashed,
  key: 'r',
  help: 'Drag to select right through the model',
  Options: CombineOptions,
  start: (context) => startOutline(context, growRectangle, select),
};

export const lasso: Tool = {
  label: 'Lasso select',
  icon: Lasso,
  key: 'l',
  help: 'Draw around voxels to select right through the model',
  Options: CombineOptions,
  start: (context) => startOutline(context, growLasso, select),
};
