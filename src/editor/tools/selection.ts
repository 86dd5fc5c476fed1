import type { Box } from '../../base/vec3';
import { frameOf } from '../../ops/edit/frame';
import type { Edit, Region, Selection } from '../../ops/edit/types';
import type { ToolPointer } from '../../viewer/types';
import { activeResult, runtime } from '../state/runtime';
import { activeGridOf, type EditorState } from '../state/store';
import { enqueue, enqueueWhenBuilt } from './queue';
import { recordEdit, showPaint } from './record-edit';
import { type Combine, useTools } from './store';

/** Shift adds and Control subtracts, whatever the options say. */
export function combineOf({ shiftKey, ctrlKey, metaKey }: ToolPointer['event']): Combine {
  if (ctrlKey || metaKey) return 'subtract';
  return shiftKey ? 'add' : useTools.getState().combine;
}

function combined(selection: Selection, combine: Combine, region: Region | undefined): Selection {
  const kept = combine === 'new' ? [] : selection;
  const lattice = activeResult()?.grid.lattice;
  if (!region || !lattice) return kept;
  return [...kept, { mode: combine === 'subtract' ? 'subtract' : 'add', region, frame: frameOf(lattice) }];
}

export function select(combine: Combine, region: Region | undefined): void {
  useTools.setState(({ selection }) => ({ selection: combined(selection, combine, region) }));
}

/** The box around the active grid's voxels in a region. */
export async function boundsOf(region: Region): Promise<Box | undefined> {
  const { selectVoxels } = await import('../../ops/edit/select');
  const [grid, gpu] = [activeResult()?.grid, runtime.device?.gpu];
  if (!grid || !gpu) return undefined;
  using found = await selectVoxels(gpu, grid, [{ mode: 'add', region }]);
  return found.worldBounds ?? undefined;
}

/** The box keeps its handles for as long as it is the selection's last step. */
export function selectBox(combine: Combine, box: Box | undefined, earlier = useTools.getState().selection): void {
  const selection = combined(earlier, combine, box && { shape: 'box', min: box.min, max: box.max });
  useTools.setState(({ tool }) => (tool === 'box' ? { selection, box: box ?? null } : { selection }));
}

/** Changes the box that has the handles, or starts one. */
export function resizeSelectedBox(resized: Box): void {
  const { selection, box, combine } = useTools.getState();
  if (!box) return selectBox(combine, resized);
  selectBox(selection.at(-1)?.mode === 'subtract' ? 'subtract' : 'add', resized, selection.slice(0, -1));
}

export function clearSelection(): void {
  useTools.setState(({ tool, box }) => ({ selection: [], box: tool === 'box' ? null : box }));
}

/** The step that has moved the selection, whose regions then say where it was. */
export function moveOfSelection(state?: EditorState) {
  const { selection } = useTools.getState();
  const steps = activeGridOf(state)?.steps ?? [];
  for (const step of steps.toReversed()) {
    const edit = step.op === 'edit' ? (step.params.edit as Edit) : undefined;
    if (edit?.kind === 'move' && edit.selection === selection) {
      return { id: step.id, offset: edit.offset, isLast: step === steps.at(-1) && step.enabled };
    }
  }
  return undefined;
}

export function invertSelection(): void {
  enqueue(() => {
    if (moveOfSelection()) return;
    const { selection } = useTools.getState();
    clearSelection();
    useTools.setState({ selection: [...selection, { mode: 'invert' }] });
  });
}

export function actOnSelection(kind: 'delete' | 'keep' | 'fill'): void {
  enqueueWhenBuilt(() => {
    const { selection, selectedCount, color } = useTools.getState();
    if (selectedCount === 0 || moveOfSelection()) return;
    if (kind === 'fill') showPaint();
    recordEdit(kind === 'fill' ? { kind, selection, color } : { kind, selection });
    clearSelection();
  });
}
