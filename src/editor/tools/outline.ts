import { Lasso, SquareDashed } from 'lucide-react';
import { type HalfSpace, MAX_POLYGON_POINTS, type PolygonRegion, type Vec2 } from '../../ops/edit/types';
import type { ScreenPoint, ToolPointer } from '../../viewer/types';
import { unit } from '../../viewer/vectors';
import type { Viewport } from '../../viewer/viewport';
import { activeResult } from '../state/runtime';
import { chooseShownGrid, pixelsBetween } from './aim';
import { CombineOptions } from './options/combine-options';
import { enqueueWhenBuilt } from './queue';
import { combineOf, select } from './selection';
import { type Combine, useTools } from './store';
import type { Tool, ToolSession } from './tool';

/** A shorter drag is a click, and closer points add nothing to a lasso. */
const LEAST_PIXELS = 3;

/** The section plane, moved to the face of the last voxels that it shows so that no centre lies on it. */
function visibleSide({ options: { section } }: Viewport): HalfSpace | undefined {
  const lattice = activeResult()?.grid.lattice;
  if (!section || !lattice) return undefined;
  const { axis, position, flip } = section;
  const [origin, size] = [lattice.origin[axis], lattice.voxelSize[axis]];
  const face = flip ? Math.ceil((position - origin) / size) - 0.5 : Math.floor((position - origin) / size) + 0.5;
  return { point: unit(axis, origin + face * size), normal: unit(axis, flip ? 1 : -1) };
}

function regionOf(viewport: Viewport, outline: readonly ScreenPoint[], { event }: ToolPointer): PolygonRegion {
  const { clientWidth, clientHeight } = event.target as HTMLCanvasElement;
  const stride = Math.ceil(outline.length / MAX_POLYGON_POINTS);
  const points = outline
    .filter((_, index) => index % stride === 0)
    .map(({ x, y }): Vec2 => [(2 * x) / clientWidth - 1, 1 - (2 * y) / clientHeight]);
  return { shape: 'polygon', viewProjection: viewport.viewProjection(), points, within: visibleSide(viewport) };
}

type Grow = (outline: readonly ScreenPoint[], to: ScreenPoint) => readonly ScreenPoint[];

export const growRectangle: Grow = ([from], to) => [from, { x: to.x, y: from.y }, to, { x: from.x, y: to.y }];

const growLasso: Grow = (outline, to) =>
  pixelsBetween(outline[outline.length - 1], to) < LEAST_PIXELS ? outline : [...outline, to];

/** Draws an outline on the screen, and hands over what lies behind it. A click gives no region. */
export function startOutline(
  viewport: Viewport,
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
    up(pointer) {
      drag(pointer);
      const [outline, how] = [useTools.getState().outline ?? [], combine];
      const hasArea = outline.length > 2 && outline.some((point) => pixelsBetween(point, outline[0]) >= LEAST_PIXELS);
      const region = hasArea ? regionOf(viewport, outline, pointer) : undefined;
      cancel();
      enqueueWhenBuilt(() => finish(how, region));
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
  start: (viewport) => startOutline(viewport, growRectangle, select),
};

export const lasso: Tool = {
  label: 'Lasso select',
  icon: Lasso,
  key: 'l',
  help: 'Draw around voxels to select right through the model',
  Options: CombineOptions,
  start: (viewport) => startOutline(viewport, growLasso, select),
};
