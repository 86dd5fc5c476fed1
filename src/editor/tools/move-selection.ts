import { type Vec3, ZERO } from '../../base/vec3';
import { activeSummaryOf, type EditorState } from '../state/store';
import { recordEdit } from './record-edit';
import { moveOfSelection } from './selection';
import { voxelsAlong, wayOf } from './space';
import { useTools } from './store';

/** How many voxels the selection has been moved by. */
export function movedBy(state?: EditorState): Vec3 {
  const space = activeSummaryOf(state)?.result;
  const offset = moveOfSelection(state)?.edit.offset;
  return offset && space ? voxelsAlong(space, offset) : ZERO;
}

/** Moving again changes the same step, so that voxels which were only passed over come back. */
export function moveSelectionTo(voxels: Vec3, gesture?: string): void {
  const space = activeSummaryOf()?.result;
  const { selection, selectedCount, isInverted } = useTools.getState();
  const now = movedBy();
  if (!space || isInverted || selectedCount === 0 || voxels.every((count, axis) => count === now[axis])) return;
  const offset = wayOf(space, voxels);
  recordEdit({ kind: 'move', selection, offset }, moveOfSelection()?.id, gesture);
}
