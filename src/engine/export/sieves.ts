import { dispose } from '../../base/disposable';
import { offsetBetween } from '../../model/lattice';
import { actsOnPoints } from '../../ops/definition';
import { type Edit, isStroke } from '../../ops/edit/types';
import { intersection } from '../../ops/intersection/intersection';
import { Grid } from '../../tree/grid';
import type { Cancellable } from '../../tree/source';
import type { Evaluator } from '../evaluate/evaluator';
import type { GridRecipe, Recipe, SourceFiles } from '../recipe';
import { definitionOf, type Step, type StepValues } from '../steps/step';

function editOf({ op, params }: Step): Edit | undefined {
  return op === 'edit' ? (params as StepValues<'edit'>).edit : undefined;
}

function mayRestore({ op, params }: Step): boolean {
  const effect = definitionOf(op).effect?.(params);
  return effect === 'addsVoxels' || effect === 'changesLattice';
}

function mayRemove(step: Step): boolean {
  const { op, params } = step;
  const definition = definitionOf(op);
  if (editOf(step)?.kind === 'move') return true;
  return op === 'dual'
    ? Boolean(params.excludeBorder || params.interior)
    : !actsOnPoints(definition) && !definition.effect?.(params);
}

/** The grid after its first `count` steps, less what the strokes that come straight after those erase. */
interface Checkpoint {
  readonly count: number;
  readonly erasures: Edit[];
}

/**
 * One wherever voxels have been removed that the next step could bring back. A stroke erases the same voxels whatever
 * came before it, so a row of strokes needs only one, however often they take turns to erase and add.
 */
function checkpointsOf(steps: readonly Step[]): Checkpoint[] {
  const checkpoints: Checkpoint[] = [];
  let hasRemoved = false;
  let rowStart: Checkpoint | undefined;
  for (const [count, step] of steps.entries()) {
    if (!step.enabled) continue;
    if (hasRemoved && mayRestore(step)) {
      checkpoints.push((rowStart = { count, erasures: [] }));
      hasRemoved = false;
    }
    const edit = editOf(step);
    if (!edit || !isStroke(edit)) rowStart = undefined;
    if (rowStart && edit?.kind === 'erase') rowStart.erasures.push(edit);
    else hasRemoved ||= mayRemove(step);
  }
  return checkpoints;
}

export interface SieveContext extends Cancellable {
  readonly evaluator: Evaluator;
  readonly recipe: Recipe;
  readonly files: SourceFiles;
}

async function gridAt(
  { evaluator, recipe, files, signal }: SieveContext,
  grid: GridRecipe,
  { count, erasures }: Checkpoint,
): Promise<Grid> {
  // Filters act before any voxel is made, wherever they stand.
  const steps = grid.steps.filter(({ op }, index) => index < count || actsOnPoints(definitionOf(op)));
  const grids = recipe.grids.map((other) => (other === grid ? { ...grid, steps } : { ...other, visible: false }));
  using evaluation = await evaluator.evaluate({ ...recipe, grids }, files, { signal });
  using bare = new Grid({ ...evaluation.grids[0].grid, channels: [] });
  const { applyEdits } = await import('../../ops/edit/apply');
  return await applyEdits(evaluator.device.gpu, bare, erasures, { signal });
}

/**
 * Grids that lack every voxel that a step removed and a later one could bring back, one for each lattice. They go to
 * `owner`. The evaluator's cache is what keeps each checkpoint from running the steps before it again.
 */
export async function sievesOf(context: SieveContext, grid: GridRecipe, owner: DisposableStack): Promise<Grid[]> {
  const { evaluator, signal } = context;
  const sieves: Grid[] = [];
  owner.defer(() => sieves.forEach(dispose));
  for (const checkpoint of checkpointsOf(grid.steps)) {
    using current = await gridAt(context, grid, checkpoint);
    const last = sieves.at(-1);
    if (last && offsetBetween(last.lattice, current.lattice)) {
      sieves[sieves.length - 1] = await intersection(evaluator.device.gpu, last, current, { signal });
      dispose(last);
    } else sieves.push(current.share());
  }
  return sieves;
}
