import { vec3, type Vec3, ZERO } from '../../base/vec3';
import { activeSummaryOf, type EditorState } from '../state/store';
import { recordEdit } from './record-edit';
import { moveOfSelection } from './selection';
import { useTools } from './store';

/** How many voxels the selection has been moved by. */
export function movedBy(state?: EditorState): Vec3 {
  const size = activeSummaryOf(state)?.result.lattice.voxelSize;
  const offset = moveOfSelection(state)?.edit.offset;
  return offset && size ? vec3((axis) => Math.round(offset[axis] / size[axis]) + 0) : ZERO;
}

/** Moving again changes the same step, so that voxels which were only passed over come back. */
export function moveSelectionTo(voxels: Vec3, gesture?: string): void {
  const size = activeSummaryOf()?.result.lattice.voxelSize;
  const { selection, selectedCount, isInverted } = useTools.getState();
  const now = movedBy();
  if (!size || isInverted || selectedCount === 0 || voxels.every((count, axis) => count === now[axis])) return;
  const offset = vec3((axis) => voxels[axis] * size[axis]);
  recordEdit({ kind: 'move', selection, offset }, moveOfSelection()?.id, gesture);
}
