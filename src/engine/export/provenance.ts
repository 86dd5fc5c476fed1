import type { PointSource } from '../../model/points';
import type { Evaluation, GridResult } from '../evaluate/evaluation';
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

/** What a writer needs to know of where a field came from. */
export function provenanceOf({ recipe, sources, fields }: Evaluation, result: GridResult) {
  const grids = recipe.grids.filter(({ id }) => id === result.id);
  const isVolume = ({ source }: GridRecipe['inputs'][number]) =>
    sources.some(({ id, kind }) => id === source && kind === 'grids');
  return {
    isFromFile: !result.points && grids.some(({ inputs }) => inputs.some(isVolume)),
    isOneOfSeveral: fields.some((other) => other !== result && other.id === result.id),
    isPainted: grids.some((grid) => isPainted(recipe, grid)),
  };
}

/** The points of the point grids that it was made of. */
export function storedSources({ forms = [] }: GridResult): PointSource[] {
  return forms.flatMap(({ points }) => points ?? []);
}
