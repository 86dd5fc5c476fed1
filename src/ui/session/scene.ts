import { dispose } from '../../base/disposable';
import type { Grid } from '../../grid/grid';
import type { GridRecipe } from '../../project/recipe';
import { definitionOf } from '../../project/steps/step';
import { busyDuring } from '../state/busy';
import { runtime } from '../state/runtime';
import { useEditor } from '../state/store';

let selection: { readonly gridId: string; readonly voxels: Grid } | undefined;

/** Ghosts of erased or cropped voxels would only be in the way, so differences show for morphology alone. */
function showsChanges(recipe: GridRecipe | undefined): boolean {
  const steps = recipe?.steps.filter(({ op, enabled }) => enabled && !definitionOf(op).filterPoints) ?? [];
  return steps.length > 0 && steps.every(({ op }) => definitionOf(op).group === 'shape');
}

export function useShowsChanges(): boolean {
  return useEditor(() => runtime.evaluation?.recipe.grids.some((grid) => grid.visible && showsChanges(grid)) ?? false);
}

export function showScene(): void {
  const { viewport, evaluation } = runtime;
  if (!viewport) return;
  const results = evaluation?.grids ?? [];
  viewport.setScene({
    grids: results.map(({ id, grid, base }) => ({
      id,
      grid,
      reference: showsChanges(evaluation?.recipe.grids.find((recipe) => recipe.id === id)) ? base : undefined,
      selection: selection?.gridId === id ? selection.voxels : undefined,
    })),
    clouds: results.flatMap(({ cloud }) => cloud ?? []),
  });
  void busyDuring(viewport.settled());
}

/** Tints these voxels of a grid. It takes a handle of its own. */
export function showSelection(selected?: { readonly gridId: string; readonly voxels: Grid }): void {
  const earlier = selection;
  selection = selected && { ...selected, voxels: selected.voxels.share() };
  if (selection || earlier) showScene();
  dispose(earlier?.voxels);
}
