import { dispose } from '../../base/disposable';
import { vec3 } from '../../base/vec3';
import { offsetBetween, withPlacement } from '../../model/lattice';
import type { Selection } from '../../ops/edit/types';
import { Grid } from '../../tree/grid';
import { showSelection } from '../session/scene';
import { activeResult, runtime } from '../state/runtime';
import { useEditor } from '../state/store';
import { enqueueFirst } from './queue';
import { clearSelection, moveOfSelection } from './selection';
import { useTools } from './store';

/** Keeps the viewport's tint and the count in step with the selection and the grid, until it is stopped. */
export function followSelection(): () => void {
  let found: { readonly selection: Selection; readonly voxels: Grid } | undefined;
  let isStopped = false;

  function keep(next: typeof found): void {
    dispose(found?.voxels);
    found = next;
    useTools.setState({ selectedCount: next?.voxels.voxelCount ?? 0 });
  }

  async function update(): Promise<void> {
    const { selection } = useTools.getState();
    const { selectVoxels } = await import('../../ops/edit/select');
    const [result, gpu, move] = [activeResult(), runtime.device?.gpu, moveOfSelection()];
    if (isStopped) return;
    if (!result || !gpu || selection.length === 0) {
      keep(undefined);
      return showSelection();
    }
    if (move) {
      const from = found?.selection === selection ? found.voxels : undefined;
      if (!from || !move.isLast || !offsetBetween(from.lattice, result.grid.lattice)) return clearSelection();
      const anchor = vec3((axis) => from.lattice.anchor[axis] + move.offset[axis]);
      using voxels = new Grid({ ...from, lattice: withPlacement(from.lattice, { anchor }) });
      return showSelection({ gridId: result.id, voxels });
    }
    using voxels = await selectVoxels(gpu, result.grid, selection);
    if (isStopped) return;
    keep({ selection, voxels: voxels.share() });
    showSelection({ gridId: result.id, voxels });
  }

  // An action that waits in the queue must see the count of the selection that it acts on.
  const refresh = () => enqueueFirst(update);
  const hasSelection = () => useTools.getState().selection.length > 0;
  const stops = [
    useTools.subscribe((state, before) => state.selection !== before.selection && refresh()),
    useEditor.subscribe((state, before) => state.summary !== before.summary && hasSelection() && refresh()),
  ];
  if (hasSelection()) refresh();
  return () => {
    isStopped = true;
    stops.forEach((stop) => stop());
    keep(undefined);
    showSelection();
  };
}
