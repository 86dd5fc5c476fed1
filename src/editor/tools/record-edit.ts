import { addStep, changeGrid, changeStep } from '../../engine/changes';
import { changesShape } from '../../engine/steps/shape';
import { createStep } from '../../engine/steps/step';
import { describeEdit, type Edit } from '../../engine/plain';
import { change } from '../state/changes';
import { changeActiveGrid } from '../state/grid-changes';
import { activeGridOf, changeView, recipeOf, useEditor } from '../state/store';

/** Paint would go unseen while the voxels are coloured by something else, or by what has changed. */
export function showPaint(): void {
  const { colorBy, layers } = useEditor.getState().view;
  if (colorBy !== 'auto' && colorBy !== 'channel:color') changeView({ colorBy: 'auto' });
  if (activeGridOf()?.steps.some(changesShape)) changeView({ layers: { ...layers, changes: false } });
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

/** A stroke is recorded a moment after it ends, when another grid may be the active one. */
export function recordStroke(gridId: string, edit: Edit): void {
  if (recipeOf().grids.some(({ id }) => id === gridId))
    change((recipe) => addStep(recipe, gridId, createStep('edit', { edit })), describeEdit(edit));
}

/** Puts these edits in the place of a step, as one undo entry that is named for `deed`. */
export function replaceEdit(stepId: string, edits: readonly Edit[], deed: Edit): void {
  const added = edits.map((edit) => createStep('edit', { edit }));
  changeActiveGrid(
    (recipe, { id, steps }) =>
      changeGrid(recipe, id, { steps: steps.flatMap((step) => (step.id === stepId ? added : step)) }),
    describeEdit(deed),
  );
}
