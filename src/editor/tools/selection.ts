import type { Box } from '../../base/vec3';
import { type Edit, frameOf, type Region, type Selection } from '../../engine/plain';
import type { ToolPointer } from '../../viewer/types';
import { activeGridOf, activeSummaryOf, type EditorState } from '../state/store';
import { actionsAfterMove, type SelectionAction } from './after-move';
import type { ToolQueue } from './queue';
import { recordEdit, replaceEdit, showPaint } from './record-edit';
import { type Combine, useTools } from './store';

/** Shift adds and Control subtracts, whatever the options say. */
export function combineOf({ shiftKey, ctrlKey, metaKey }: ToolPointer['event']): Combine {
  if (ctrlKey || metaKey) return 'subtract';
  return shiftKey ? 'add' : useTools.getState().combine;
}

function combined(selection: Selection, combine: Combine, region: Region | undefined): Selection {
  const kept = combine === 'new' ? [] : selection;
  const lattice = activeSummaryOf()?.result.lattice;
  if (!region || !lattice) return kept;
  return [...kept, { mode: combine === 'subtract' ? 'subtract' : 'add', region, frame: frameOf(lattice) }];
}

export function select(combine: Combine, region: Region | undefined): void {
  useTools.setState(({ selection }) => ({ selection: combined(selection, combine, region) }));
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
  useTools.setState(({ tool, box }) => ({ selection: [], isInverted: false, box: tool === 'box' ? null : box }));
}

/** The step that has moved the selection, whose regions then say where it was. */
export function moveOfSelection(state?: EditorState) {
  const { selection } = useTools.getState();
  const steps = activeGridOf(state)?.steps ?? [];
  for (const step of steps.toReversed()) {
    const edit = step.op === 'edit' ? (step.params.edit as Edit) : undefined;
    if (edit?.kind === 'move' && edit.selection === selection) {
      return { id: step.id, edit, isLast: step === steps.at(-1) && step.enabled };
    }
  }
  return undefined;
}

export function invertSelection(queue: ToolQueue): void {
  queue.add(() => {
    const { selection, isInverted } = useTools.getState();
    if (moveOfSelection()) return useTools.setState({ isInverted: !isInverted });
    clearSelection();
    useTools.setState({ selection: [...selection, { mode: 'invert' }] });
  });
}

export function actOnSelection(queue: ToolQueue, kind: SelectionAction['kind']): void {
  queue.addWhenBuilt(() => {
    const [{ selection, isInverted, selectedCount, color }, move] = [useTools.getState(), moveOfSelection()];
    if (selectedCount === 0) return;
    if (kind === 'fill') showPaint();
    const action = kind === 'fill' ? { kind, color } : { kind };
    clearSelection();
    if (move) replaceEdit(move.id, actionsAfterMove(move.edit, action, isInverted), { ...action, selection });
    else recordEdit({ ...action, selection });
  });
  queue.expectEdit();
}
