import { frameOf } from '../../grid/edits/frame';
import type { Edit, Region, Selection } from '../../grid/edits/types';
import { activeResult } from '../state/runtime';
import { activeGridOf, type EditorState } from '../state/store';
import { enqueue, enqueueWhenBuilt } from './queue';
import { recordEdit, showPaint } from './record-edit';
import { type Combine, useTools } from './store';

/** Shift adds and Control subtracts, whatever the options say. */
export function combineOf({ shiftKey, ctrlKey, metaKey }: PointerEvent): Combine {
  if (ctrlKey || metaKey) return 'subtract';
  return shiftKey ? 'add' : useTools.getState().combine;
}

export function combined(selection: Selection, combine: Combine, region: Region | undefined): Selection {
  const kept = combine === 'new' ? [] : selection;
  const lattice = activeResult()?.grid.lattice;
  if (!region || !lattice) return kept;
  return [...kept, { mode: combine === 'subtract' ? 'subtract' : 'add', region, frame: frameOf(lattice) }];
}

export function select(combine: Combine, region: Region | undefined): void {
  useTools.setState(({ selection }) => ({ selection: combined(selection, combine, region) }));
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
