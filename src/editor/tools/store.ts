import { create } from 'zustand';
import type { Box, Vec3 } from '../../base/vec3';
import type { Mirror, Rgb, Selection, Sweep } from '../../engine/plain';
import type { BrushPreview, ScreenPoint } from '../../viewer/types';

export type ToolName =
  | 'navigate'
  | 'add'
  | 'erase'
  | 'smooth'
  | 'paint'
  | 'eyedropper'
  | 'rectangle'
  | 'lasso'
  | 'box'
  | 'connected'
  | 'move'
  | 'place'
  | 'crop'
  | 'measure';

export type Combine = 'new' | 'add' | 'subtract';

/** What a tool draws in the viewport. It goes when the tool does. */
export interface Marks {
  readonly brush: BrushPreview | null;
  /** A box with handles. */
  readonly box: Box | null;
  readonly measure: readonly Vec3[] | null;
  readonly outline: readonly ScreenPoint[] | null;
  /** The colour that the eyedropper would take. */
  readonly swatch: { readonly at: ScreenPoint; readonly color: Rgb } | null;
}

export interface ToolState extends Marks {
  readonly tool: ToolName;
  readonly previousTool: ToolName;
  readonly shape: Sweep['shape'];
  /** The brush's width in voxels, once the user has chosen one. */
  readonly size: number | null;
  readonly color: Rgb;
  readonly mirror: Mirror;
  readonly combine: Combine;
  /** In the active grid. */
  readonly selection: Selection;
  /** The selection has been moved, and then all the other voxels chosen. Its regions still say where it was. */
  readonly isInverted: boolean;
  readonly selectedCount: number;
}

export const NO_MARKS: Marks = { brush: null, box: null, measure: null, outline: null, swatch: null };

export const useTools = create<ToolState>(() => ({
  ...NO_MARKS,
  tool: 'navigate',
  previousTool: 'navigate',
  shape: 'sphere',
  size: null,
  color: [240, 90, 60],
  mirror: {},
  combine: 'new',
  selection: [],
  isInverted: false,
  selectedCount: 0,
}));

export function chooseTool(tool: ToolName): void {
  useTools.setState((state) => (state.tool === tool ? state : { tool, previousTool: state.tool }));
}
