import { InputError } from '../../base/errors';
import { extentOf, toVec3, unionOfBoxes, vec3 } from '../../base/vec3';
import { requireResident } from '../../ops/points/residency';
import type { GridRecipe } from '../recipe';
import type { GridInputs } from './inputs';

/** In voxels. It keeps a point or a face at the very end of the data from touching the next voxel. */
const MARGIN = 1 / 64;

/** The recipe with the size and origin at which the longest side of its inputs has as many voxels as it asks for. */
export function withSpanResolved(recipe: GridRecipe, { points, mesh, grids }: GridInputs): GridRecipe {
  if (recipe.resolution.kind !== 'span') return recipe;
  const cloud = points && (points.binned ?? requireResident('A number of voxels across'));
  const boxes = [cloud?.bounds ?? null, mesh?.bounds ?? null, ...grids.map(({ grid }) => grid.worldBounds)];
  const box = unionOfBoxes(boxes);
  if (!box || extentOf(box) === 0) throw new InputError('The input has no extent to divide. Give a voxel size.');
  // A grid's box already ends at the outer faces of its voxels.
  const margin = points || mesh ? MARGIN : 0;
  const size = extentOf(box) / (recipe.resolution.voxels - 2 * margin);
  const origin = vec3((axis) => box.min[axis] + (0.5 - margin) * size);
  return { ...recipe, resolution: { kind: 'size', voxelSize: toVec3(size) }, origin };
}
