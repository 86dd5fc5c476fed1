import '../../base/disposable';
import { Grid } from '../../grid/grid';
import { offsetBetween } from '../../grid/lattice';
import { intersection } from '../../grid/operations';
import type { Cancellable } from '../../grid/tree/source';
import type { Evaluator } from '../evaluate/evaluator';
import type { GridRecipe, Recipe, SourceFiles } from '../recipe';
import { definitionOf, operandsOf, type Step, type StepValues } from '../steps/step';

function mayRestore({ op, params }: Step): boolean {
  const effect = definitionOf(op).effect?.(params);
  return effect === 'addsVoxels' || effect === 'changesLattice';
}

function mayRemove({ op, params }: Step): boolean {
  const { effect, filterPoints } = definitionOf(op);
  if (op === 'edit' && (params as StepValues<'edit'>).edit.kind === 'move') return true;
  return op === 'dual' ? params.excludeBorder === true : !filterPoints && !effect?.(params);
}

/** The steps in runs, each of which ends where it has removed voxels that the next step could bring back. */
function runsBeforeRestoring(steps: readonly Step[]): Step[][] {
  const runs: Step[][] = [[]];
  let hasRemoved = false;
  for (const step of steps.filter(({ enabled }) => enabled)) {
    if (hasRemoved && mayRestore(step)) {
      runs.push([]);
      hasRemoved = false;
    }
    runs[runs.length - 1].push(step);
    hasRemoved ||= mayRemove(step);
  }
  return runs.slice(0, -1);
}

/** Owns one grid at a time, so that a thousand steps do not keep a thousand grids. */
class Replaceable implements Disposable {
  constructor(public grid: Grid) {}

  replace(grid: Grid): void {
    this[Symbol.dispose]();
    this.grid = grid;
  }

  [Symbol.dispose](): void {
    this.grid[Symbol.dispose]();
  }
}

export interface SieveContext extends Cancellable {
  readonly evaluator: Evaluator;
  readonly recipe: Recipe;
  readonly files: SourceFiles;
}

/**
 * The grid as it was before each step that could bring removed voxels back, with one grid for all that share a lattice.
 * Those steps are run once more from `base`, since a cache need not hold their results. The grids go to `owner`.
 */
export async function sievesOf(
  { evaluator, recipe, files, signal }: SieveContext,
  { steps }: GridRecipe,
  base: Grid,
  owner: DisposableStack,
): Promise<Grid[]> {
  const runs = runsBeforeRestoring(steps);
  if (runs.length === 0) return [];
  const { gpu } = evaluator.device;
  const used = runs.flat().flatMap(operandsOf);
  const grids = recipe.grids.map((grid) => ({ ...grid, visible: used.includes(grid.id) }));
  using operands = await evaluator.evaluate({ ...recipe, grids }, files, { signal });
  const operand = (id: string) => operands.grids.filter((result) => result.id === id)[0].grid;

  using current = new Replaceable(base.share());
  const sieves: Replaceable[] = [];
  for (const run of runs) {
    for (const { op, params } of run)
      current.replace(await definitionOf(op).apply({ gpu, signal, operand }, current.grid, params));
    const last = sieves.at(-1);
    if (last && offsetBetween(last.grid.lattice, current.grid.lattice))
      last.replace(await intersection(gpu, last.grid, current.grid, { signal }));
    else sieves.push(owner.use(new Replaceable(new Grid({ ...current.grid, channels: [] }))));
  }
  return sieves.map(({ grid }) => grid);
}
