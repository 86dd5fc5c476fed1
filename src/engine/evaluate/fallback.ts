import type { Recipe } from '../recipe';
import { blameOf } from './blame';
import type { Evaluation } from './evaluation';

export interface Outcome {
  readonly evaluation?: Evaluation;
  /** The first that was met. */
  readonly error?: Error;
}

/** The recipe with a grid as it last built, or else hidden. There is none if it would show nothing new. */
function around(recipe: Recipe, failedId: string | undefined, good: Recipe | undefined): Recipe | undefined {
  const failed = recipe.grids.find(({ id }) => id === failedId);
  const hasNews = recipe.grids.some((grid) => grid !== failed && grid.visible && !good?.grids.includes(grid));
  if (!failed || !hasNews) return undefined;
  const earlier = good?.grids.find(({ id }) => id === failedId);
  const substitute = earlier && earlier !== failed ? earlier : { ...failed, visible: false, steps: [] };
  return { ...recipe, grids: recipe.grids.map((grid) => (grid === failed ? substitute : grid)) };
}

/** Evaluates a recipe, and where one grid fails, still gives the others. `good` is the last recipe that gave a result. */
export async function evaluateWhatWorks(
  evaluate: (recipe: Recipe) => Promise<Evaluation>,
  wanted: Recipe,
  good: Recipe | undefined,
  signal: AbortSignal,
): Promise<Outcome> {
  const failed = new Set<string | undefined>();
  let first: Error | undefined;
  for (let recipe: Recipe | undefined = wanted; recipe;) {
    try {
      return { evaluation: await evaluate(recipe), error: first };
    } catch (error) {
      if (signal.aborted) return {};
      first ??= error instanceof Error ? error : new Error(String(error));
      const { grid } = blameOf(error);
      recipe = failed.has(grid) ? undefined : around(recipe, grid, good);
      failed.add(grid);
    }
  }
  return { error: first };
}
