import { addStep, changeStep } from '../../engine/changes';
import { createStep } from '../../engine/steps/step';
import { describeEdit } from '../../ops/edit/describe';
import type { Edit } from '../../ops/edit/types';
import { changeActiveGrid } from '../state/grid-changes';
import { changeView, useEditor } from '../state/store';

/** Paint would go unseen while the voxels are coloured by something else. */
export function showPaint(): void {
  const { colorBy } = useEditor.getState().view;
  if (colorBy !== 'auto' && colorBy !== 'channel:color') changeView({ colorBy: 'auto' });
}

/** Adds the edit to the active grid as the step with this id, or replaces that step's edit. */
export function recordEdit(edit: Edit, id: string = crypto.randomUUID(), gesture?: string): void {
  changeActiveGrid(
    (recipe, grid) =>
      grid.steps.some((step) => step.id === id)
        ? changeStep(recipe, grid.id, id, { params: { edit } })
        : addStep(recipe, grid.id, { ...createStep('edit', { edit }), id }),
    describeEdit(edit),
    gesture,
  );
}
