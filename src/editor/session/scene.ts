import { dispose } from '../../base/disposable';
import type { GridRecipe } from '../../engine/recipe';
import { definitionOf } from '../../engine/steps/step';
import { actsOnPoints } from '../../ops/definition';
import type { Grid } from '../../tree/grid';
import { busyDuring } from '../state/busy';
import { runtime } from '../state/runtime';

/** What a tool shows in or on one of the grids. */
interface Overlay {
  readonly gridId: string;
  readonly voxels: Grid;
}

const overlays: { selection?: Overlay; draft?: Overlay } = {};

function overlayOn(id: string, name: keyof typeof overlays): Grid | undefined {
  return overlays[name]?.gridId === id ? overlays[name].voxels : undefined;
}

/** Ghosts of erased or cropped voxels would only be in the way, so differences show for morphology alone. */
function showsChanges(recipe: GridRecipe | undefined): boolean {
  const steps = recipe?.steps.filter(({ op, enabled }) => enabled && !actsOnPoints(definitionOf(op))) ?? [];
  return steps.length > 0 && steps.every(({ op }) => definitionOf(op).group === 'shape');
}

export function showScene(): void {
  const { viewport, evaluation } = runtime;
  if (!viewport) return;
  const results = evaluation?.grids ?? [];
  const grids = results.map(({ id, grid, base }) => {
    const [draft, selection] = [overlayOn(id, 'draft'), overlayOn(id, 'selection')];
    // A comparison draws added voxels as ghosts, which show neither paint nor tint.
    const isCompared =
      !draft && !selection && showsChanges(evaluation?.recipe.grids.find((recipe) => recipe.id === id));
    return {
      id,
      grid: draft ?? grid,
      reference: isCompared ? base : undefined,
      selection,
    };
  });
  viewport.setScene({ grids, clouds: results.flatMap(({ cloud }) => cloud ?? []) });
  void busyDuring(viewport.settled());
}

function showOverlay(name: keyof typeof overlays, overlay: Overlay | undefined): void {
  const earlier = overlays[name];
  overlays[name] = overlay && { ...overlay, voxels: overlay.voxels.share() };
  if (overlay || earlier) showScene();
  dispose(earlier?.voxels);
}

/** Tints these voxels of a grid. It takes a handle of its own. */
export function showSelection(selected?: Overlay): void {
  showOverlay('selection', selected);
}

/** Draws these voxels in place of a grid. It takes a handle of its own. */
export function showDraft(draft?: Overlay): void {
  showOverlay('draft', draft);
}
