import { activeSummaryOf, useEditor } from '../state/store';
import { movedBy } from './move-selection';
import { clearSelection, moveOfSelection } from './selection';
import { useTools } from './store';
import type { ToolContext } from './tool';

/** Keeps the viewport's tint and the count in step with the selection and the grid, until it is stopped. */
export function followSelection({ session, queue }: ToolContext): () => void {
  let isStopped = false;

  async function tint(): Promise<number> {
    const [{ selection, isInverted }, grid, move] = [useTools.getState(), activeSummaryOf(), moveOfSelection()];
    if (isStopped || !grid?.isShown || selection.length === 0) {
      await session.deselect();
      return 0;
    }
    if (!move) return session.select(grid.id, selection);
    const count = move.isLast ? await session.followMove(grid.id, { offset: movedBy(), isInverted }) : undefined;
    if (count === undefined) clearSelection();
    return count ?? 0;
  }

  const update = async () => useTools.setState({ selectedCount: await tint() });
  // An action that waits in the queue must see the count of the selection that it acts on.
  const refresh = () => queue.addFirst(update);
  const hasSelection = () => useTools.getState().selection.length > 0;
  const stops = [
    useTools.subscribe(
      ({ selection, isInverted }, before) =>
        (selection !== before.selection || isInverted !== before.isInverted) && refresh(),
    ),
    useEditor.subscribe((state, before) => {
      if (state.history !== before.history && useTools.getState().isInverted && !moveOfSelection()) clearSelection();
      if (state.summary !== before.summary && hasSelection()) refresh();
    }),
  ];
  if (hasSelection()) refresh();
  return () => {
    isStopped = true;
    stops.forEach((stop) => stop());
    refresh();
  };
}
