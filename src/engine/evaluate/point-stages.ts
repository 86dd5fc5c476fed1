import { InputError } from '../../base/errors';
import type { Gpu } from '../../gpu/gpu';
import { createLattice, type Lattice, roundSizeUp } from '../../model/lattice';
import type { ReadOptions } from '../../model/points';
import type { PointContext } from '../../ops/mode';
import { type PointChannel, withPointChannels } from '../../ops/point-channels/from-points';
import { defaultVoxelSize } from '../../ops/points/default-size';
import { INDEX_SPACE, pointsMode, voxelsOf } from '../../ops/points/definition';
import { searchDensity } from '../../ops/points/density';
import type { GridPoints } from '../../ops/points/grid-points';
import { requireResident } from '../../ops/points/residency';
import { carryChannels } from '../../tree/channels/carry';
import { withChannels } from '../../tree/channels/channel';
import { Grid } from '../../tree/grid';
import type { GridRecipe } from '../recipe';
import { modeOf } from '../registry/modes';
import type { StageResult } from './chain';

export interface PointBuild extends Pick<PointContext, 'batched'> {
  readonly gpu: Gpu;
  readonly recipe: GridRecipe;
  readonly points: GridPoints;
  readonly reading: ReadOptions;
}

const MAX_REACH = 256;

async function automaticSize({ gpu, recipe, points }: PointBuild): Promise<number> {
  if (modeOf(recipe).takesIndices) return 1;
  const { cloud, stride } = await points.overview();
  using sample = cloud;
  const size = await defaultVoxelSize(gpu, sample);
  // Scans are surfaces, so the whole cloud is finer than its sample by the root of the stride.
  return stride === 1 ? size : roundSizeUp(size / Math.sqrt(stride));
}

function buildOn(build: PointBuild, lattice: Lattice): Promise<StageResult> {
  const { fromPoints, label } = modeOf(build.recipe);
  if (!fromPoints) throw new InputError(`Points cannot be built as ${label.toLowerCase()}.`);
  return fromPoints({ ...build, settings: build.recipe }, lattice);
}

/** The grid of a recipe's points. With no size asked for, it takes `given`, the lattice of grids that it will join. */
export async function buildPoints(build: PointBuild, given?: Lattice): Promise<StageResult> {
  const { gpu, recipe, points, reading } = build;
  const { resolution } = recipe;
  const origin = recipe.origin ?? undefined;
  if (resolution.kind === 'density') {
    const { pointsPerVoxel, tolerance, iterations: maxIterations } = resolution;
    const cloud = points.binned ?? requireResident('A density search');
    using found = await searchDensity(gpu, cloud, { ...reading, pointsPerVoxel, tolerance, maxIterations, origin });
    const isFinal = modeOf(recipe).fromPoints === pointsMode.fromPoints;
    const { grid } = isFinal ? { grid: found.grid.share() } : await buildOn(build, found.grid.lattice);
    return { grid, mostPointsInVoxel: found.density, notices: found.notice ? [found.notice] : [] };
  }
  if (given) return buildOn(build, given);
  return buildOn(
    build,
    createLattice(resolution.kind === 'size' ? resolution.voxelSize : await automaticSize(build), origin),
  );
}

function accumulate({ gpu, recipe, points, reading }: PointBuild, grid: Grid, names: readonly PointChannel[]) {
  return withPointChannels(gpu, grid, points, names, { ...reading, chosen: recipe.channels });
}

export async function addPointChannels(build: PointBuild, grid: Grid, names: readonly PointChannel[]): Promise<Grid> {
  const { gpu, recipe, reading } = build;
  if (modeOf(recipe).takesIndices) {
    using indices = new Grid({ ...grid, lattice: INDEX_SPACE });
    using filled = await accumulate(build, indices, names);
    return withChannels(grid, filled.channels);
  }
  const reach = modeOf(recipe).reach?.(recipe, grid.lattice);
  if (!reach) return accumulate(build, grid, names);
  // Most of these voxels hold no point, so they take the values of the nearest one that does.
  using cells = (await voxelsOf({ ...build, settings: recipe }, grid.lattice)).grid;
  using filled = await accumulate(build, cells, names);

  using spread = await carryChannels(gpu, grid, filled, { ...reading, reach: Math.min(reach, MAX_REACH) });
  return withChannels(grid, spread.channels);
}
