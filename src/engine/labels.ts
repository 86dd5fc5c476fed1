import type { GridRecipe, Recipe } from './recipe';

/** A grid's name, with its file or its number where another grid has the same. */
export function labelOf({ grids, sources }: Recipe, gridId: string): string {
  const grid = grids.find(({ id }) => id === gridId);
  const namesakes = grids.filter(({ name }) => name === grid?.name);
  if (!grid || namesakes.length === 1) return grid?.name ?? '';
  const fileOf = ({ inputs }: GridRecipe) => sources.find(({ id }) => id === inputs.at(0)?.source)?.name;
  const file = fileOf(grid);
  const isOnlyOne = file !== undefined && namesakes.every((other) => other === grid || fileOf(other) !== file);
  return `${grid.name} (${isOnlyOne ? file : namesakes.indexOf(grid) + 1})`;
}
