import type { GridRecipe, Recipe } from './recipe';
import { operandsOf, type Step } from './steps/step';

type Change<Value> = Partial<Value> | ((value: Value) => Partial<Value>);

function changed<Item extends { readonly id: string }>(items: readonly Item[], id: string, change: Change<Item>) {
  return items.map((item) =>
    item.id === id ? { ...item, ...(typeof change === 'function' ? change(item) : change) } : item,
  );
}

export function changeGrid(recipe: Recipe, gridId: string, change: Change<GridRecipe>): Recipe {
  return { ...recipe, grids: changed(recipe.grids, gridId, change) };
}

export function renameSource(recipe: Recipe, sourceId: string, name: string): Recipe {
  return { ...recipe, sources: changed(recipe.sources, sourceId, { name }) };
}

/** Also removes the steps that use the grid, and the sources that nothing else does. */
export function removeGrid(recipe: Recipe, gridId: string): Recipe {
  const grids = recipe.grids
    .filter(({ id }) => id !== gridId)
    .map((grid) => ({ ...grid, steps: grid.steps.filter((step) => !operandsOf(step).includes(gridId)) }));
  const used = new Set(grids.flatMap(({ inputs }) => inputs.map(({ source }) => source)));
  for (const source of recipe.sources) {
    if (source.kind === 'file' && used.has(source.id)) source.companions?.forEach((id) => used.add(id));
  }
  return { ...recipe, grids, sources: recipe.sources.filter(({ id }) => used.has(id)) };
}

/** Also removes the grids that it leaves without an input. */
export function removeSource(recipe: Recipe, sourceId: string): Recipe {
  const grids = recipe.grids.map((grid) => ({
    ...grid,
    inputs: grid.inputs.filter(({ source }) => source !== sourceId),
  }));
  const sources = recipe.sources.filter(({ id }) => id !== sourceId);
  return recipe.grids
    .filter(({ inputs }) => inputs.length > 0 && inputs.every(({ source }) => source === sourceId))
    .reduce<Recipe>((rest, { id }) => removeGrid(rest, id), { ...recipe, sources, grids });
}

/** At the end, unless an index is given. It acts on the grid's chosen fields, unless it names its own. */
export function addStep(recipe: Recipe, gridId: string, step: Step, index = Infinity): Recipe {
  return changeGrid(recipe, gridId, ({ steps, chosenFields: fields }) => ({
    steps: steps.toSpliced(index, 0, fields ? { fields, ...step } : step),
  }));
}

/** Parameters that are not named keep their values. */
export function changeStep(
  recipe: Recipe,
  gridId: string,
  stepId: string,
  change: Partial<Pick<Step, 'enabled' | 'params' | 'fields'>>,
): Recipe {
  return changeGrid(recipe, gridId, ({ steps }) => ({
    steps: changed(steps, stepId, ({ params }) => ({ ...change, params: { ...params, ...change.params } })),
  }));
}

export function removeStep(recipe: Recipe, gridId: string, stepId: string): Recipe {
  return changeGrid(recipe, gridId, ({ steps }) => ({ steps: steps.filter(({ id }) => id !== stepId) }));
}

export function moveStep(recipe: Recipe, gridId: string, stepId: string, index: number): Recipe {
  return changeGrid(recipe, gridId, ({ steps }) => {
    const moved = steps.filter(({ id }) => id === stepId);
    return { steps: steps.filter(({ id }) => id !== stepId).toSpliced(index, 0, ...moved) };
  });
}
