import { MAX_BRUSH_WIDTH } from '../../engine/plain';
import { clamp, sizeOf } from '../../viewer/vectors';
import { activeSummaryOf } from '../state/store';
import { useTools } from './store';

/** The slider's stops. Any other size can be typed. */
export const BRUSH_SIZES = [1, 2, 3, 4, 5, 7, 9, 11, 15, 19, 25, 33, 45, 65, 91, 129, 181, 255];
const BRUSHES_ACROSS_MODEL = 20;

/** In voxels. Until the user chooses, it suits the model, which may be ten voxels wide or ten thousand. */
export function brushSize(grid = activeSummaryOf(), chosen = useTools.getState().size): number {
  if (chosen !== null) return chosen;
  // Of the grid before its steps, so that editing does not change it.
  const bounds = grid?.base.worldBounds;
  const across = bounds ? Math.max(...sizeOf(bounds)) / Math.min(...grid.result.lattice.voxelSize) : 0;
  return BRUSH_SIZES.findLast((size) => size % 2 === 1 && size <= Math.max(across / BRUSHES_ACROSS_MODEL, 3)) ?? 3;
}

export function resizeBrush(direction: 1 | -1): void {
  const size = brushSize();
  useTools.setState({ size: clamp(size + direction * Math.ceil(size / 6), 1, MAX_BRUSH_WIDTH) });
}
