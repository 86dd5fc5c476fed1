import { LAYER_COLORS } from '../../viewer/palette';
import type { Pick, ScreenPoint } from '../../viewer/types';
import { scaled } from '../../viewer/vectors';
import { summaryOf } from '../state/store';
import { CLICK_REACH } from './aim';
import { type Marks, useTools } from './store';
import type { ToolContext } from './tool';

/** A `hover` that marks the voxel which a click would take, and shows whatever else `more` gives for it. */
export function markingVoxel(
  { viewport, queue }: Omit<ToolContext, 'session'>,
  more?: (pick: Pick | null) => Partial<Marks> | Promise<Partial<Marks>>,
): (point: ScreenPoint | null) => void {
  const { tool } = useTools.getState();
  return queue.newestOnly(async (point) => {
    const pick = point && (await viewport.pick(point, { reach: CLICK_REACH }));
    const { lattice, placement } = summaryOf(pick?.grid)?.result ?? {};
    const size = lattice?.voxelSize;
    const marks = await more?.(pick);
    const look = { shape: 'cube', color: LAYER_COLORS.highlight } as const;
    const brush = pick && size ? { ...look, centre: pick.centre, turn: placement, radius: scaled(size, 0.5) } : null;
    if (useTools.getState().tool === tool) useTools.setState({ brush, ...marks });
  });
}
