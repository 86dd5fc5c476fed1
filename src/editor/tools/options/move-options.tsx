import { useShallow } from 'zustand/react/shallow';
import { VectorField } from '../../controls/vector-field';
import { useEditor } from '../../state/store';
import { movedBy, moveSelectionTo } from '../move-selection';
import { useTools } from '../store';

const FURTHEST = 2 ** 30;

export function MoveOptions() {
  const hasSelection = useTools(({ selectedCount }) => selectedCount > 0);
  const isInverted = useTools((state) => state.isInverted);
  const offset = useEditor(useShallow(movedBy));
  if (!hasSelection) return <output>Select some voxels first.</output>;
  if (isInverted) return <output>Invert again to go on moving.</output>;
  return (
    <VectorField label="Move by" value={offset} integer min={-FURTHEST} max={FURTHEST} onChange={moveSelectionTo} />
  );
}
