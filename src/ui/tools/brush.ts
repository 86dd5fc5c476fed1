import { Eraser, Paintbrush, Pencil } from 'lucide-react';
import { dispose } from '../../base/disposable';
import { type Vec3, vec3 } from '../../base/vec3';
import { frameOf } from '../../grid/edits/frame';
import { brushCorner, brushWidth } from '../../grid/edits/stamps';
import type { Stroke } from '../../grid/edits/types';
import type { Lattice } from '../../grid/lattice';
import { LAYER_COLORS } from '../../viewport/palette';
import type { BrushPreview, ScreenPoint } from '../../viewport/types';
import type { Viewport } from '../../viewport/viewport';
import { cancelGesture, endGesture } from '../state/changes';
import { activeResult, runtime } from '../state/runtime';
import { pickAndChoose } from './aim';
import { hexOf } from './hex';
import { BrushOptions } from './options/brush-options';
import { enqueue, enqueueWhenBuilt, newestOnly } from './queue';
import { recordEdit } from './record-edit';
import { useTools } from './store';
import { brushAt, brushInAir, StrokePath } from './stroke-path';
import type { Tool, ToolSession } from './tool';

type Kind = Stroke['kind'];

function radiusOn({ voxelSize }: Lattice): number {
  return (useTools.getState().size * Math.min(...voxelSize)) / 2;
}

/** The brush on the very voxels that it would take. */
function previewAt(kind: Kind, lattice: Lattice, position: Vec3): BrushPreview {
  const { shape, color, mirror } = useTools.getState();
  const frame = frameOf(lattice);
  const width = brushWidth(radiusOn(lattice), frame);
  const corner = brushCorner(position, width, frame);
  return {
    shape,
    centre: vec3((axis) => frame.origin[axis] + (corner[axis] + (width[axis] - 1) / 2) * frame.voxelSize[axis]),
    radius: vec3((axis) => (width[axis] * frame.voxelSize[axis]) / 2),
    color: kind === 'erase' ? LAYER_COLORS.removed : hexOf(color),
    mirror: [mirror.x ?? null, mirror.y ?? null, mirror.z ?? null],
  };
}

function strokeAlong(kind: Kind, { lattice, path, jumps }: StrokePath): Stroke {
  const { shape, color, mirror } = useTools.getState();
  const sweep = {
    shape,
    radius: radiusOn(lattice),
    path: [...path],
    jumps: [...jumps],
    mirror,
    frame: frameOf(lattice),
  };
  return kind === 'erase' ? { kind, ...sweep } : { kind, color, ...sweep };
}

function startBrush(kind: Kind, viewport: Viewport): ToolSession {
  let aimed: { readonly lattice: Lattice; readonly position: Vec3 } | undefined;
  const showPreview = (next = aimed) => {
    aimed = next;
    const isInUse = useTools.getState().tool === kind;
    if (isInUse) useTools.setState({ brush: next ? previewAt(kind, next.lattice, next.position) : null });
  };
  const hover = newestOnly(async (point: ScreenPoint | null) => {
    const pick = point && (await viewport.pick(point));
    const lattice = (pick ? runtime.evaluation?.grids.find(({ id }) => id === pick.grid) : activeResult())?.grid
      .lattice;
    aimed = undefined;
    if (lattice && pick) aimed = { lattice, position: brushAt(kind, lattice, pick) };
    else if (lattice && point && kind === 'add')
      aimed = { lattice, position: brushInAir(viewport, lattice, point).centre };
    showPreview();
  });

  let drawing: { readonly id: string; readonly points: ScreenPoint[]; path?: StrokePath } | undefined;
  function drawTo(point: ScreenPoint): void {
    const stroke = drawing;
    // Points that come while the GPU is busy wait here, and then go together.
    if (stroke?.points.push(point) !== 1) return;
    enqueue(async () => {
      const { id, points, path } = stroke;
      const [waiting, length] = [points.splice(0), path?.path.length];
      await path?.extend(waiting);
      const position = path?.path.at(-1);
      if (!path || !position || path.path.length === length) return;
      recordEdit(strokeAlong(kind, path), id, id);
      showPreview({ lattice: path.lattice, position });
    });
  }
  function finish(conclude: () => void): void {
    const stroke = drawing;
    drawing = undefined;
    enqueue(() => {
      if (stroke?.path?.path.length) conclude();
      dispose(stroke?.path);
    });
  }

  return {
    hover,
    down(pointer) {
      const stroke: typeof drawing = (drawing = { id: crypto.randomUUID(), points: [] });
      enqueueWhenBuilt(async () => {
        await pickAndChoose(viewport, pointer);
        const grid = activeResult()?.grid;
        stroke.path = grid && new StrokePath(viewport, grid, kind, radiusOn(grid.lattice));
      });
      drawTo(pointer);
      return true;
    },
    drag: drawTo,
    up(pointer) {
      drawTo(pointer);
      finish(endGesture);
    },
    cancel: () => finish(cancelGesture),
    stop: useTools.subscribe((state, before) => {
      if ((['size', 'shape', 'color', 'mirror'] as const).some((key) => state[key] !== before[key])) showPreview();
    }),
  };
}

function brushTool(kind: Kind, tool: Omit<Tool, 'start' | 'Options'>): Tool {
  return { ...tool, Options: BrushOptions, start: (viewport) => startBrush(kind, viewport) };
}

export const add = brushTool('add', { label: 'Add', icon: Pencil, key: 'b', help: 'Drag to add voxels' });
export const erase = brushTool('erase', { label: 'Erase', icon: Eraser, key: 'e', help: 'Drag to erase voxels' });
export const paint = brushTool('paint', { label: 'Paint', icon: Paintbrush, key: 'p', help: 'Drag to colour voxels' });
