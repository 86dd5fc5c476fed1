import type { ColumnNames } from '../model/table';
import type { Recipe } from './recipe';

export function setColumns(recipe: Recipe, sourceId: string, columns: ColumnNames): Recipe {
  return {
    ...recipe,
    sources: recipe.sources.map((source) => (source.id === sourceId ? { ...source, columns } : source)),
  };
}

/** Leaves the grid its first input, and makes a grid like it, without steps, of each other one. */
export function splitInputs(recipe: Recipe, gridId: string): Recipe {
  const grids = recipe.grids.flatMap((grid) =>
    grid.id !== gridId
      ? [grid]
      : grid.inputs.map((input, index) => {
          const name = recipe.sources.find(({ id }) => id === input.source)?.name ?? grid.name;
          return { ...grid, name, inputs: [input], ...(index > 0 && { id: crypto.randomUUID(), steps: [] }) };
        }),
  );
  return { ...recipe, grids };
}
