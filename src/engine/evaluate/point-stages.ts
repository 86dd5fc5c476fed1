import { formatCount } from '../../base/format';
import { ZERO } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { carryChannels } from '../../tree/channels/carry';
import { withChannels } from '../../tree/channels/channel';
import { ChannelAccumulator, type PointChannel, withPointChannels } from '../../ops/point-channels/from-points';
import { Grid } from '../../tree/grid';
import { createLattice, type Lattice, roundSizeUp } from '../../model/lattice';
import { defaultVoxelSize } from '../../ops/points/default-size';
import { searchDensity } from '../../ops/points/density';
import { nearestVoxels } from '../../ops/points/nearest';
import { requireResident } from '../../ops/points/residency';
import { shardsOf, voxelizeStream } from '../../ops/points/stream';
import { voxelize } from '../../ops/points/voxelize';
import type { ReadOptions } from '../../model/points';
import type { GridRecipe } from '../recipe';
import type { StageResult } from './chain';
import type { GridPoints } from './inputs';
import { pointNotices } from './sources';

export interface PointBuild {
  readonly gpu: Gpu;
  readonly recipe: GridRecipe;
  readonly points: GridPoints;
  readonly reading: ReadOptions;
}

const INDEX_SPACE = createLattice(1, ZERO);

function radiusOf({ radius }: GridRecipe, { voxelSize }: Lattice): number {
  return radius ?? 2 * Math.max(...voxelSize);
}

async function automaticSize({ gpu, recipe, points }: PointBuild): Promise<number> {
  if (recipe.mode === 'coordinates') return 1;
  const { cloud, stride } = await points.overview();
  using sample = cloud;
  const size = await defaultVoxelSize(gpu, sample);
  // Scans are surfaces, so the whole cloud is finer than its sample by the root of the stride.
  return stride === 1 ? size : roundSizeUp(size / Math.sqrt(stride));
}

async function voxelsOf(build: PointBuild, lattice: Lattice, nearest = false): Promise<StageResult> {
  const { gpu, points, reading } = build;
  if (points.binned) return { grid: await (nearest ? nearestVoxels : voxelize)(gpu, points.binned, lattice, reading) };
  const { sources, sharding } = points;
  const { grid, ...counts } = await voxelizeStream(gpu, sources, lattice, { ...reading, ...sharding, nearest });
  const notice = `${formatCount(counts.points)} points do not fit the GPU's memory, so every build reads them again.`;
  return { grid, notices: [notice, ...pointNotices(counts.points, counts.skipped)] };
}

async function buildOn(build: PointBuild, lattice: Lattice): Promise<StageResult> {
  const { gpu, recipe, points, reading } = build;
  if (recipe.mode === 'spheres') {
    const { pointsToLevelSet } = await import('../../ops/spheres/spheres');
    const options = { ...reading, radius: radiusOf(recipe, lattice), band: recipe.band };
    return { grid: await pointsToLevelSet(gpu, points.binned ?? requireResident('A level set'), lattice, options) };
  }
  if (recipe.mode !== 'coordinates') return voxelsOf(build, lattice, recipe.mode === 'nearest');
  const result = await voxelsOf(build, INDEX_SPACE);
  using indices = result.grid;
  return { ...result, grid: new Grid({ ...indices, lattice: { ...lattice, pinned: true } }) };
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
    const isFinal = recipe.mode === 'auto' || recipe.mode === 'points';
    const { grid } = isFinal ? { grid: found.grid.share() } : await buildOn(build, found.grid.lattice);
    return { grid, mostPointsInVoxel: found.density, notices: found.notice ? [found.notice] : [] };
  }
  if (given) return buildOn(build, given);
  return buildOn(
    build,
    createLattice(resolution.kind === 'size' ? resolution.voxelSize : await automaticSize(build), origin),
  );
}

async function accumulate({ gpu, points, reading }: PointBuild, grid: Grid, names: readonly PointChannel[]) {
  if (points.binned) return withPointChannels(gpu, grid, points.binned, names, reading);
  using sums = new ChannelAccumulator(gpu, grid, names);
  const options = { ...reading, ...points.sharding, attributes: true };
  for await (const shard of shardsOf(gpu, points.sources, options)) await sums.add(shard);
  return sums.finish();
}

export async function addPointChannels(build: PointBuild, grid: Grid, names: readonly PointChannel[]): Promise<Grid> {
  const { gpu, recipe, reading } = build;
  if (recipe.mode === 'coordinates') {
    using indices = new Grid({ ...grid, lattice: INDEX_SPACE });
    using filled = await accumulate(build, indices, names);
    return withChannels(grid, filled.channels);
  }
  if (recipe.mode !== 'nearest' && recipe.mode !== 'spheres') return accumulate(build, grid, names);
  // Most of these voxels hold no point, so they take the values of the nearest one that does.
  using cells = (await voxelsOf(build, grid.lattice)).grid;
  using filled = await accumulate(build, cells, names);
  const radius = radiusOf(recipe, grid.lattice) / Math.min(...grid.lattice.voxelSize);
  const reach = recipe.mode === 'nearest' ? 1 : Math.min(Math.ceil(radius + recipe.band), 256);
  using spread = await carryChannels(gpu, grid, filled, { ...reading, reach });
  return withChannels(grid, spread.channels);
}
