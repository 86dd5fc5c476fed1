import { Eraser, Paintbrush, Pencil, Waves } from 'lucide-react';
import { vec3, type Vec3 } from '../../base/vec3';
import { placedBy, scaleOf } from '../../model/placement';
import { brushCorner, brushWidth, frameOf, type Smoothing, type Stroke } from '../../engine/plain';
import { LAYER_COLORS } from '../../viewer/palette';
import type { BrushPreview, ScreenPoint } from '../../viewer/types';
import type { SessionView } from '../../worker/session-view';
import { activeGridOf, activeSummaryOf, chooseGrid, summaryOf, useEditor } from '../state/store';
import { chooseShownGrid, shownGrid, visibleSide } from './aim';
import { brushSize } from './brush-size';
import { hexOf } from './hex';
import { editsLevelSet, useBlend } from './options/blend-option';
import { BrushOptions } from './options/brush-options';
import { recordStroke, showPaint } from './record-edit';
import { type Space, unplaced, voxelWidths } from './space';
import { useTools } from './store';
import { brushAt, brushInAir, reachOf, StrokePath } from './stroke-path';
import type { Tool, ToolContext, ToolSession } from './tool';

type Drawn = Stroke | Smoothing;
type Kind = Drawn['kind'];

interface Aim {
  readonly gridId: string;
  readonly space: Space;
  readonly position: Vec3;
}

const SETTINGS = ['size', 'shape', 'color', 'mirror'] as const;

/** A stroke on this grid with the present settings, and no path yet. */
function strokeOn(kind: Kind, gridId: string, space: Space): Drawn {
  const { shape, color, mirror } = useTools.getState();
  const size = brushSize(summaryOf(gridId));
  const within = visibleSide(space);
  const sweep = {
    shape,
    radius: (size * Math.min(...voxelWidths(space))) / 2,
    path: [],
    // Choosing another grid switches the mirror off.
    mirror: gridId === activeGridOf()?.id ? mirror : {},
    // What is added stands on the cut face, beyond the plane.
    ...(kind !== 'add' && within && { within }),
    frame: frameOf(space.lattice),
  };
  if (kind === 'smooth') return { kind, ...sweep };
  if (kind === 'paint') return { kind, color, ...sweep };
  const voxels = editsLevelSet(useEditor.getState()) ? useBlend.getState() : 0;
  const blended = voxels > 0 ? { ...sweep, blend: voxels * Math.min(...voxelWidths(space)) } : sweep;
  return kind === 'erase' ? { kind, ...blended } : { kind, color, ...blended };
}

/** The brush on the very voxels that it would take. */
function previewOf(stroke: Drawn, { space, position }: Aim): BrushPreview {
  const { shape, radius, mirror = {} } = stroke;
  const { placement } = space;
  const frame = frameOf(space.lattice);
  const width = brushWidth(radius / scaleOf(placement), frame);
  const corner = brushCorner(unplaced(space, position), width, frame);
  return {
    shape,
    centre: placedBy(
      placement,
      vec3((axis) => frame.origin[axis] + (corner[axis] + (width[axis] - 1) / 2) * frame.voxelSize[axis]),
    ),
    turn: placement,
    radius: vec3((axis) => (width[axis] * frame.voxelSize[axis]) / 2),
    color: 'color' in stroke ? hexOf(stroke.color) : LAYER_COLORS[stroke.kind === 'erase' ? 'removed' : 'leaves'],
    mirror: [mirror.x ?? null, mirror.y ?? null, mirror.z ?? null],
  };
}

/** Where the brush would start, on whichever grid is under the pointer. */
async function aimAt(viewport: SessionView, kind: Kind, point: ScreenPoint): Promise<Aim | undefined> {
  const active = shownGrid();
  if (!active) return undefined;
  const reach = reachOf(viewport, strokeOn(kind, active.id, active.result));
  const pick = await viewport.pick(point, { reach });
  const { id: gridId, result: space } = summaryOf(pick?.grid) ?? active;
  if (pick) return { gridId, space, position: brushAt(viewport, strokeOn(kind, gridId, space), space, point, pick) };
  return kind === 'add' ? { gridId, space, position: brushInAir(viewport, space, point).centre } : undefined;
}

/** One drag of a brush. Nothing reaches the recipe until it is lifted. */
function startStroke(
  { session, viewport, queue }: ToolContext,
  kind: Kind,
  start: ScreenPoint,
  onMove: (aim: Aim) => void,
) {
  const waiting: ScreenPoint[] = [];
  let drawn: { readonly stroke: Drawn; readonly path: StrokePath; readonly gridId: string } | undefined;
  let hasEnded = false;
  const soFar = ({ stroke, path: { path, jumps } }: NonNullable<typeof drawn>) => ({ ...stroke, path, jumps });

  queue.addWhenBuilt(async () => {
    const aim = useEditor.getState().summary?.grids.length === 1 ? undefined : await aimAt(viewport, kind, start);
    if (aim) chooseGrid(aim.gridId);
    else chooseShownGrid();
    const grid = activeSummaryOf();
    if (!grid?.isShown || (kind === 'smooth' && !editsLevelSet(useEditor.getState()))) return;
    const space = grid.result;
    const stroke = strokeOn(kind, grid.id, space);
    if (kind === 'paint') showPaint();
    session.beginStroke(grid.id);
    drawn = { stroke, path: new StrokePath(viewport, space, stroke), gridId: grid.id };
  });

  function drawTo(point: ScreenPoint): void {
    // Points that come while the GPU is busy wait here, and then go together.
    if (waiting.push(point) > 1) return;
    queue.add(async () => {
      const points = waiting.splice(0);
      if (!drawn) return;
      const { path, gridId } = drawn;
      await path.extend(points);
      const position = path.path.at(-1);
      if (!position) return;
      if (!hasEnded) await session.showStroke(soFar(drawn));
      onMove({ gridId, space: path.space, position });
    });
  }

  function end(isKept: boolean): void {
    hasEnded = true;
    queue.add(() => {
      if (isKept && drawn?.path.path.length) recordStroke(drawn.gridId, soFar(drawn));
    });
    if (isKept) queue.expectEdit();
    // The draft stays until the recipe gives the same picture.
    queue.addWhenBuilt(() => session.endStroke());
  }

  drawTo(start);
  return { drawTo, end };
}

function startBrush(kind: Kind, context: ToolContext): ToolSession {
  const { viewport, queue } = context;
  let aimed: Aim | undefined;
  let stroke: ReturnType<typeof startStroke> | undefined;
  function showPreview(aim: Aim | undefined): void {
    aimed = aim;
    const brush = aim ? previewOf(strokeOn(kind, aim.gridId, aim.space), aim) : null;
    if (useTools.getState().tool === kind) useTools.setState({ brush });
  }
  return {
    hover: queue.newestOnly(async (point: ScreenPoint | null) => {
      showPreview(point ? await aimAt(viewport, kind, point) : undefined);
    }),
    down(pointer) {
      stroke = startStroke(context, kind, pointer, showPreview);
      return true;
    },
    drag: (pointer) => stroke?.drawTo(pointer),
    up(pointer) {
      stroke?.drawTo(pointer);
      stroke?.end(true);
    },
    cancel: () => stroke?.end(false),
    stop: useTools.subscribe((state, before) => {
      if (SETTINGS.some((key) => state[key] !== before[key])) showPreview(aimed);
    }),
  };
}

function brushTool(kind: Kind, tool: Omit<Tool, 'start' | 'Options'>): Tool {
  return { ...tool, Options: BrushOptions, start: (context) => startBrush(kind, context) };
}

export const add = brushTool('add', { label: 'Add', icon: Pencil, key: 'b', help: 'Drag to add voxels' });
export const erase = brushTool('erase', { label: 'Erase', icon: Eraser, key: 'e', help: 'Drag to erase voxels' });
export const paint = brushTool('paint', { label: 'Paint', icon: Paintbrush, key: 'p', help: 'Drag to colour voxels' });
export const smooth = brushTool('smooth', {
  label: 'Smooth',
  icon: Waves,
  key: 'u',
  help: 'Drag to even out a level set',
});
