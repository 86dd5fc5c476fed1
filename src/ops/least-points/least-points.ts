import atLeast from '../../../shaders/ops/least-points/at-least.wgsl';
import prune from '../../../shaders/tree/sets/prune.wgsl';
import { InputError } from '../../base/errors';
import type { Gpu } from '../../gpu/gpu';
import { COUNT } from '../../model/channel';
import { requireCounts } from '../../tree/channels/channel';
import { keepValues } from '../../tree/channels/follow';
import type { Grid } from '../../tree/grid';
import { filterTopology } from '../../tree/sets/filter';
import type { Cancellable } from '../../tree/source';
import { tilesAsVoxels } from '../../tree/tiles/rules';
import { changeWhole } from '../../tree/tiles/whole';
import { defineStep } from '../definition';

/** Keeps the voxels whose `count` channel is at least `minPoints`. */
export async function keepLeastPoints(
  gpu: Gpu,
  grid: Grid,
  options: { readonly minPoints: number } & Cancellable,
): Promise<Grid> {
  const { minPoints } = options;
  if (!Number.isInteger(minPoints) || minPoints < 0) {
    throw new InputError(`The least number of points must be a whole number, 0 or more, not ${minPoints}.`);
  }
  requireCounts(grid);
  async function apply(source: Grid): Promise<Grid> {
    const params = { count: source.voxelCount, least: Math.min(minPoints, 2 ** 32 - 1) };
    const words = Math.ceil(source.voxelCount / 32);
    using mask = gpu.allocate(words * 4);
    gpu.forEach(atLeast, 'markLargeEnough', words, { params, values: requireCounts(source), mask });
    using topology = await filterTopology(
      gpu,
      source.topology,
      { shader: prune, resources: { mask }, steps: 4 },
      options,
    );
    return await keepValues(gpu, { topology, lattice: source.lattice }, source, options);
  }
  return changeWhole(gpu, grid, { apply, tiles: tilesAsVoxels }, options);
}

export const leastPointsStep = defineStep({
  label: 'Least points',
  help: 'Keep the voxels that hold at least this many points',
  group: 'filter',
  parameters: { points: { kind: 'integer', label: 'Points', default: 2, min: 0, max: 2 ** 32 - 1, required: true } },
  needs: () => [COUNT.name],
  apply: ({ gpu, signal }, grid, { points }) => keepLeastPoints(gpu, grid, { minPoints: points, signal }),
  methods: { keepLeastPoints },
});
