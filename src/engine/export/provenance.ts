import type { GridRecipe, Recipe } from '../recipe';
import { definitionOf, operandsOf } from '../steps/step';

/** Whether a step of the grid, or of a grid that it is combined with, gives voxels a colour. */
export function isPainted(recipe: Recipe, grid: GridRecipe): boolean {
  const reached = new Set([grid]);
  for (const { steps } of reached) {
    for (const step of steps.filter(({ enabled }) => enabled)) {
      const effect = definitionOf(step.op).effect?.(step.params);
      if (effect === 'paints' || effect === 'addsPaintedVoxels') return true;
      const operands = operandsOf(step);
      for (const other of recipe.grids) if (operands.includes(other.id)) reached.add(other);
    }
  }
  return false;
}
