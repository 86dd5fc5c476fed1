import '../../base/disposable';
import { createLattice } from '../../model/lattice';
import { PointCloud } from '../../ops/points/cloud';
import { defaultVoxelSize } from '../../ops/points/default-size';
import { voxelize } from '../../ops/points/voxelize';
import type { Recipe } from '../recipe';
import type { Evaluation, GridResult } from './evaluation';
import type { Evaluator } from './evaluator';

const UNMEASURED = { buildMilliseconds: 0, channelMilliseconds: 0, scratchBytes: 0, steps: [], notices: [] };

/** The voxels of the points that have been read so far, without steps, beside the grids that `earlier` has finished. */
export async function evaluatePartly(evaluator: Evaluator, recipe: Recipe, earlier?: Evaluation): Promise<Evaluation> {
  const { gpu } = evaluator.device;
  using owned = new DisposableStack();
  const finished = new Map(
    earlier?.grids.map(({ points, reference, ...result }) => {
      const [base, grid, cloud] = [result.base.share(), result.grid.share(), result.cloud?.share()];
      return [result.id, { ...result, base: owned.use(base), grid: owned.use(grid), cloud: owned.use(cloud) }];
    }),
  );
  const results: GridResult[] = [];
  for (const { id, name, visible, inputs, resolution, origin } of recipe.grids) {
    if (!visible) continue;
    const known = finished.get(id);
    if (known) {
      results.push(known);
      continue;
    }
    const parts = inputs.flatMap(({ source }) => owned.use(evaluator.store.pointsSoFar(source)) ?? []);
    if (parts.length === 0) continue;
    const cloud = owned.use(PointCloud.join(parts));
    const size = resolution.kind === 'size' ? resolution.voxelSize : await defaultVoxelSize(gpu, cloud);
    const grid = owned.use(await voxelize(gpu, cloud, createLattice(size, origin ?? undefined)));
    results.push({ id, name, field: name, fields: [name], base: grid, grid, cloud, ...UNMEASURED });
  }
  return evaluator.assemble(recipe, results, owned, true);
}
