/** The changes to a recipe, for programs. The editor may name what an Undo has just removed, but here that is a mistake. */
import { InputError } from '../../base/errors';
import { quote } from '../../base/naming';
import * as changes from '../changes';
import type { Recipe } from '../recipe';

function find<Item extends { readonly id: string }>(items: readonly Item[], id: string, what: string): Item {
  const item = items.find((candidate) => candidate.id === id);
  if (!item)
    throw new InputError(`No ${what} has the id ${quote(String(id))}. Pass its \`id\`, not its name or number.`);
  return item;
}

function ofGrid<Rest extends unknown[]>(
  change: (recipe: Recipe, gridId: string, ...rest: Rest) => Recipe,
): typeof change {
  return (recipe, gridId, ...rest) => change(recipe, find(recipe.grids, gridId, 'grid').id, ...rest);
}

function ofStep<Rest extends unknown[]>(
  change: (recipe: Recipe, gridId: string, stepId: string, ...rest: Rest) => Recipe,
): typeof change {
  return (recipe, gridId, stepId, ...rest) => {
    const { steps } = find(recipe.grids, gridId, 'grid');
    return change(recipe, gridId, find(steps, stepId, 'step of the grid').id, ...rest);
  };
}

export const changeGrid = ofGrid(changes.changeGrid);
export const addStep = ofGrid(changes.addStep);
export const changeStep = ofStep(changes.changeStep);
export const moveStep = ofStep(changes.moveStep);
export const removeStep = ofStep(changes.removeStep);
