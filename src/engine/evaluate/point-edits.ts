import { pointsMode } from '../../ops/points/definition';
import { cutsVoxels } from '../../ops/trail/edit-places';
import { modeOf } from '../registry/modes';
import { definitionOf, editOf, type Step } from '../steps/step';
import type { BaseBuild } from './base-stages';
import type { EditedPoints } from './edited-points';
import type { Shortcut } from './step-stages';

const keepsVoxelsOfPoints = (step: Step) =>
  editOf(step)
    ? editOf(step)?.kind !== 'smooth'
    : [undefined, 'places'].includes(definitionOf(step.op).effect?.(step.params));

/**
 * An edit that was made at another voxel size takes some of the points in the voxels at its rim. For as long as a grid's
 * voxels are those of its points, it is therefore built again from the points that are left.
 * @param stepsTo The steps that act on the grid, up to and with this one.
 */
export async function editPoints(
  build: BaseBuild & Pick<EditedPoints, 'channels' | 'base' | 'runSteps'>,
  stepsTo: (step: Step) => Step[],
  ...[grid, joined]: Parameters<Shortcut>
): ReturnType<Shortcut> {
  const { points, mesh, grids } = build.inputs;
  if (!points || points.isSample || mesh || grids.length > 0) return undefined;
  if (modeOf(build.recipe).fromPoints !== pointsMode.fromPoints) return undefined;
  const count = 1 + joined.map(editOf).findLastIndex((edit) => edit && cutsVoxels(edit, grid));
  const steps = count > 0 && stepsTo(joined[count - 1]);
  if (!steps || !steps.every(keepsVoxelsOfPoints)) return undefined;
  const { gridOfEditedPoints } = await import('./edited-points');
  return { grid: await gridOfEditedPoints({ ...build, points, batched: undefined }, steps), count };
}
