import { valuesOf } from '../../model/point-values';
import type { GridRecipe } from '../recipe';
import { modeOf } from '../registry/modes';
import type { ChainResult } from './chain';
import type { GridResult, StepReport } from './evaluation';
import type { FieldInputs } from './fields';
import { attributesRead } from './inputs';
import type { StepPlan } from './step-plan';

export interface Chains extends Disposable {
  readonly base: ChainResult;
  readonly chain: ChainResult;
  readonly reference?: ChainResult;
  readonly steps: readonly StepReport[];
}

/** One field to build, and its grid. */
export interface Job {
  readonly recipe: GridRecipe;
  readonly plan: StepPlan;
  readonly inputs: FieldInputs;
  readonly fields: readonly FieldInputs[];
}

export function resultOf(
  { recipe, inputs, fields, plan: { filters } }: Job,
  { base, chain, reference, steps }: Chains,
): GridResult {
  const { points } = inputs;
  const { grid } = chain;
  const { reports } = base;
  const isPlain = !points && !inputs.mesh && recipe.resolution.kind === 'auto' && recipe.origin === null;
  const isFiltered = points?.sharding.filter !== undefined;
  const wasEmptied = grid.voxelCount === 0 && (base.grid.voxelCount > 0 || isFiltered);
  const unfiltered = [...attributesRead(filters)].flatMap((attribute) =>
    (points?.sources ?? [])
      .filter(({ info }) => !valuesOf(info).has(attribute))
      .map(
        ({ info }) =>
          `${info.name} has no ${attribute === 'class' ? 'classes' : attribute}, so all its points were kept.`,
      ),
  );
  return {
    id: recipe.id,
    name: fields.length > 1 ? inputs.name : recipe.name,
    field: inputs.key,
    fields: fields.map(({ key }) => key),
    isPreview: points?.isSample,
    base: base.grid,
    grid,
    reference: reference?.grid,
    // Voxel coordinates are not places in the world.
    ...(!modeOf(recipe).takesIndices && { points, cloud: points?.cloud }),
    forms: inputs.forms,
    isAsStored: inputs.forms?.length === 1 && inputs.grids.length === 1 && isPlain && steps.length === 0,
    mostPointsInVoxel: reports[0].mostPointsInVoxel,
    buildMilliseconds: reports[0].milliseconds,
    channelMilliseconds: reports.slice(1).reduce((total, { milliseconds }) => total + milliseconds, 0),
    scratchBytes: reports[0].scratchBytes,
    steps: [...filters.map(({ id }) => ({ stepId: id, milliseconds: 0, voxels: base.grid.voxelCount })), ...steps],
    notices: [
      ...reports.flatMap(({ notices }) => notices),
      ...unfiltered,
      ...(wasEmptied ? ['The steps left no voxels.'] : []),
    ],
  };
}
