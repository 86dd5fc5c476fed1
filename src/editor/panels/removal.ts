import { labelOf } from '../../engine/labels';
import type { Recipe } from '../../engine/recipe';
import { definitionOf } from '../../engine/steps/step';
import { change, undo } from '../state/changes';
import { showMessage } from '../state/messages';
import { recipeOf } from '../state/store';

/** The steps that grids which are still there have lost, such as `Union of scan`. */
function lostSteps(before: Recipe, after: Recipe): string[] {
  return after.grids.flatMap(({ id, steps }) => {
    const kept = new Set(steps);
    const lost = before.grids.find((grid) => grid.id === id)?.steps.filter((step) => !kept.has(step)) ?? [];
    return lost.map(({ op }) => `${definitionOf(op).label} of ${labelOf(after, id)}`);
  });
}

/** Removes a grid or a source, and says which steps of other grids went with it. */
export function remove(name: string, update: (recipe: Recipe) => Recipe, label: string): void {
  const before = recipeOf();
  change(update, label);
  const after = recipeOf();
  const lost = lostSteps(before, after);
  if (lost.length === 0) return;
  const text = `Removed ${name}, and with it the ${lost.length > 1 ? 'steps' : 'step'} ${lost.join(', ')}.`;
  showMessage({
    topic: 'general',
    kind: 'note',
    text,
    actions: [{ label: 'Put back', run: () => void (recipeOf() === after && undo()) }],
  });
}
