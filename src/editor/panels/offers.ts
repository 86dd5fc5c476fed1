import type { GridRecipe } from '../../engine/recipe';
import { actsOnPoints } from '../../engine/plain';
import { BUILD_MODES, type BuildMode } from '../../engine/registry/modes';
import type { Summary } from '../../engine/session/summary';
import { createStep, definitionOf, type StepName } from '../../engine/steps/step';

/** Of those of a grid's sources that have been read. */
function sourcesOf({ inputs }: GridRecipe, summary: Summary | null) {
  const used = new Set(inputs.map(({ source }) => source));
  return summary?.sources.filter(({ id }) => used.has(id)) ?? [];
}

/** The modes that make a difference to a grid, and the one that it has. Grids from files are taken as they are. */
export function modesFor(grid: GridRecipe, summary: Summary | null): BuildMode[] {
  const built = sourcesOf(grid, summary).filter(({ kind }) => kind !== 'grids');
  const suits = (mode: BuildMode) =>
    built.length > 0 && built.every(({ hasFaces }) => BUILD_MODES[mode].fromPoints || hasFaces);
  return (Object.keys(BUILD_MODES) as BuildMode[]).filter(
    (mode) => mode === 'auto' || mode === grid.mode || suits(mode),
  );
}

/** Whether the grid is built from points, and not from faces or another grid. */
export function usesPoints(grid: GridRecipe, summary: Summary | null): boolean {
  const takesFaces = BUILD_MODES[grid.mode].fromMesh !== undefined;
  return sourcesOf(grid, summary).some(({ kind, hasFaces }) => kind !== 'grids' && !(hasFaces && takesFaces));
}

/** Why a step could only fail on the grid, if it could. */
export function obstacleTo(op: StepName, grid: GridRecipe, summary: Summary | null): string | undefined {
  const definition = definitionOf(op);
  const base = summary?.grids.find(({ id }) => id === grid.id)?.base;
  if (!base || usesPoints(grid, summary)) return undefined;
  const lacksChannel = definition.needs?.(createStep(op).params).some((name) => !base.channels.includes(name));
  return actsOnPoints(definition) || lacksChannel ? 'Only for a grid that is built from points' : undefined;
}
