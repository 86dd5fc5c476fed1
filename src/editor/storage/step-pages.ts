import type { Recipe } from '../../engine/recipe';
import type { Step } from '../../engine/steps/step';

/** Every stroke is autosaved. Steps are stored in pages of this many, so that the earlier ones need no writing again. */
const PAGE_STEPS = 64;

export interface StepPage {
  /** The number of its grid in the recipe. */
  readonly grid: number;
  readonly steps: readonly Step[];
}

/** The recipe's full pages, and the recipe with only the steps that follow those. */
export function paged(recipe: Recipe): { pages: StepPage[]; rest: Recipe } {
  const pages: StepPage[] = [];
  const grids = recipe.grids.map((whole, grid) => {
    const { steps } = whole;
    let firstStep = 0;
    for (; firstStep + PAGE_STEPS <= steps.length; firstStep += PAGE_STEPS)
      pages.push({ grid, steps: steps.slice(firstStep, firstStep + PAGE_STEPS) });
    return { ...whole, steps: steps.slice(firstStep) };
  });
  return { pages, rest: { ...recipe, grids } };
}

export function unpaged(pages: readonly StepPage[], rest: Recipe): Recipe {
  const earlier = rest.grids.map((): Step[] => []);
  for (const { grid, steps } of pages) earlier[grid].push(...steps);
  return { ...rest, grids: rest.grids.map((grid, at) => ({ ...grid, steps: earlier[at].concat(grid.steps) })) };
}

/** Steps never change in place, so the same objects are the same steps. */
export function isSamePage(page: StepPage, other: StepPage | undefined): boolean {
  return page.grid === other?.grid && page.steps.every((step, index) => step === other.steps[index]);
}
