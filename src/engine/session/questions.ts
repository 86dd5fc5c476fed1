// Each takes its own handles before it first waits, because the result may be replaced meanwhile.
import type { Box, Vec3 } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { countClasses } from '../../ops/classes/filter';
import type { Region, Rgb } from '../../ops/edit/types';
import type { ProbedPoint } from '../../ops/points/probe';
import type { Measures } from '../../ops/to-mesh/measure';
import type { Bin } from '../../tree/probe/histograms';
import type { VoxelProbe } from '../../tree/probe/voxel';
import type { Evaluation, GridResult } from '../evaluate/evaluation';
import type { DefaultFile } from './download';

export type { Measures };

const LISTED_POINTS = 4;

export interface VoxelReport extends VoxelProbe {
  readonly inside?: { readonly count: number; readonly points: readonly ProbedPoint[] };
}

export interface Histograms {
  readonly leaves: Bin[];
  readonly points?: Bin[];
}

export async function reportVoxel(gpu: Gpu, result: GridResult, ijk: Vec3): Promise<VoxelReport> {
  using grid = result.grid.share();
  using cloud = result.cloud?.share();
  const { probeVoxel } = await import('../../tree/probe/voxel');
  const { pointsInVoxel } = await import('../../ops/points/probe');
  return {
    ...(await probeVoxel(gpu, grid, ijk)),
    inside: cloud && (await pointsInVoxel(gpu, cloud, grid.lattice, ijk, LISTED_POINTS)),
  };
}

export async function colorAt(gpu: Gpu, result: GridResult, ijk: Vec3): Promise<Rgb | undefined> {
  using grid = result.grid.share();
  if (!grid.colors) return undefined;
  const { probeVoxel } = await import('../../tree/probe/voxel');
  const { active, values } = await probeVoxel(gpu, grid, ijk);
  const color = values[grid.colors.name];
  return active ? [color[0], color[1], color[2]] : undefined;
}

export async function histogramsOf(gpu: Gpu, result: GridResult): Promise<Histograms | undefined> {
  using grid = result.grid.share();
  // A large grid leaves its counts behind before its steps.
  using counted = (grid.channel('count') ? grid : result.base).share();
  if (grid.topology.voxelCount === 0) return undefined;
  const { pointsPerVoxel, voxelsPerLeaf } = await import('../../tree/probe/histograms');
  const leaves = await voxelsPerLeaf(gpu, grid.topology);
  return { leaves, points: counted.channel('count') && (await pointsPerVoxel(gpu, counted)) };
}

export async function downloadOf(gpu: Gpu, evaluation: Evaluation, result: GridResult): Promise<DefaultFile> {
  using grid = result.grid.share();
  using base = result.base.share();
  const { defaultFileOf } = await import('./download');
  return await defaultFileOf(gpu, evaluation, { ...result, grid, base });
}

export async function measuresOf(gpu: Gpu, result: GridResult): Promise<Measures> {
  using grid = result.grid.share();
  const { measureSurface } = await import('../../ops/to-mesh/measure');
  return await measureSurface(gpu, grid);
}

export async function classesOf(gpu: Gpu, { points }: GridResult) {
  const overview = await points?.overview();
  if (!overview) return undefined;
  using cloud = overview.cloud;
  return [...(await countClasses(gpu, cloud))].map(([id, count]) => [id, count * overview.stride] as const);
}

export async function boundsOf(gpu: Gpu, result: GridResult, region: Region): Promise<Box | undefined> {
  using grid = result.grid.share();
  const { selectVoxels } = await import('../../ops/edit/select');
  using found = await selectVoxels(gpu, grid, [{ mode: 'add', region }]);
  return found.worldBounds ?? undefined;
}
