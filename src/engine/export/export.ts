import '../../base/disposable';
import { dequal } from 'dequal/lite';
import { InputError } from '../../base/errors';
import { type Box, toVec3, ZERO } from '../../base/vec3';
import type { Export, ExportedGrid } from '../../formats/exported';
import { writesPointGrid } from '../../formats/settings';
import { readGridHeader } from '../../formats/nvdb/header';
import { requireOneSystem } from '../../model/coordinate-system';
import type { Cancellable } from '../../tree/source';
import type { Evaluation, GridResult } from '../evaluate/evaluation';
import type { Evaluator } from '../evaluate/evaluator';
import type { GridRecipe, Recipe, SourceFiles } from '../recipe';
import { OUTPUTS } from '../registry/formats';
import { BUILD_MODES } from '../registry/modes';
import { definitionOf, editOf } from '../steps/step';
import { exportGrids } from './formats';
import { isPainted, provenanceOf, storedSources } from './provenance';
import { type ExportSettings, writesSurvivors } from './settings';

const OBSTACLES = {
  addsVoxels: 'adds voxels that have no points',
  addsPaintedVoxels: 'adds voxels that have no points',
  places: 'moves the grid away from its points',
  changesLattice: 'changes the lattice that the points are in',
  paints: 'colours voxels, and a point grid holds no colour',
};

/** Why the grid cannot be written as a point grid, if it cannot. */
export function pointGridObstacle({ mode, steps }: GridRecipe): string | undefined {
  if (mode !== 'auto' && mode !== 'points')
    return `A point grid is built from points, not as ${BUILD_MODES[mode].label.toLowerCase()}.`;
  for (const { op, params, enabled } of steps) {
    const { label, effect } = definitionOf(op);
    const obstacle = enabled && effect?.(params);
    if (obstacle) return `A point grid cannot follow the step ${label}, which ${OBSTACLES[obstacle]}.`;
  }
  return undefined;
}

/** The cube that a resolution names, for as long as the steps keep the voxels' size. */
function boxOf({ resolution }: GridRecipe, { base, grid }: GridResult): Box | undefined {
  const isKept = resolution.kind === 'span' && dequal(base.lattice.voxelSize, grid.lattice.voxelSize);
  return isKept ? { min: ZERO, max: toVec3(resolution.voxels - 1) } : undefined;
}

const isDefaultNvdb = ({ format, preset, type }: ExportSettings) =>
  format === 'nvdb' && preset === 'none' && type === 'auto';

/** Whether the file is to be a copy of the grids as they are stored, because nothing else would keep all that they hold. */
async function isCopy(settings: ExportSettings, fields: readonly GridResult[]): Promise<boolean> {
  if (!isDefaultNvdb(settings) || settings.quantise !== 'none') return false;
  if (!fields.some(({ forms }) => forms?.at(0)?.holds)) return false;
  for (const { name, forms, isAsStored } of fields)
    if (!forms || !isAsStored || name !== (await readGridHeader(forms[0].grids[0])).name) return false;
  return true;
}

/** The file that a recipe's export settings make of its visible grids. */
export async function prepareExport(
  evaluator: Evaluator,
  recipe: Recipe,
  files: SourceFiles,
  { signal }: Cancellable = {},
): Promise<Export & { readonly evaluation: Evaluation }> {
  const settings = recipe.export;
  const visible = recipe.grids.filter((grid) => grid.visible);
  const obstacle = writesPointGrid(settings) && visible.map(pointGridObstacle).find(Boolean);
  if (obstacle) throw new InputError(obstacle);
  using owned = new DisposableStack();
  const painted = visible.map((grid) => isPainted(recipe, grid));
  const channels = OUTPUTS[settings.format].channels(settings, { isPainted: painted.includes(true) });
  const evaluation = owned.use(await evaluator.evaluate(recipe, files, { channels, batches: true, signal }));
  const systems = new Map(evaluation.sources.map(({ id, crs }) => [id, crs]));
  const isCopied = await isCopy(settings, evaluation.fields);
  const { gpu } = evaluator.device;
  const context = { evaluator, recipe, files, signal, owned };
  const grids: ExportedGrid[] = [];
  for (const result of evaluation.fields) {
    const index = visible.findIndex(({ id }) => id === result.id);
    const crs = visible[index].inputs.map(({ source }) => systems.get(source)).find(Boolean);
    const stored = storedSources(result);
    // A step that makes a level set or a fog of a point grid is asking for those values instead.
    const staysPoints =
      stored.length > 0 && (writesPointGrid(settings) || (isDefaultNvdb(settings) && !isCopied && !result.grid.own));
    const needsTrails = staysPoints || (writesSurvivors(settings) && (result.points ?? stored.length > 0));
    const trails = needsTrails ? await (await import('./trails')).trailsOf(context, visible[index], result) : undefined;
    const reloaded =
      trails && staysPoints
        ? await (await import('./stored-points')).reloadedPoints(gpu, result.grid, trails, context)
        : undefined;
    const isEdited = writesPointGrid(settings) && !reloaded && visible[index].steps.some(editOf);
    const cloud = isEdited
      ? await (await import('./trails')).survivingCloud(context, visible[index], result)
      : result.cloud;
    const provenance = { ...provenanceOf(evaluation, result), isCopied };
    grids.push({
      ...result,
      ...provenance,
      box: boxOf(visible[index], result),
      up: evaluation.up,
      crs,
      trails,
      cloud,
      ...reloaded,
    });
  }
  // A file of points has one coordinate system for all its grids.
  const holdsPoints = OUTPUTS[settings.format].options.includes('points');
  const joinSystems = !holdsPoints || visible.some((grid) => grid.joinSystems ?? true);
  const used = new Set(visible.flatMap(({ inputs }) => inputs.map(({ source }) => source)));
  requireOneSystem(
    evaluation.sources.filter(({ id }) => used.has(id)),
    { joinSystems },
  );
  const file = owned.use(await exportGrids(gpu, grids, { ...settings, signal }));
  const kept = owned.move();
  return { ...file, evaluation, [Symbol.dispose]: () => kept.dispose() };
}
