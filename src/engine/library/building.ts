import '../../base/disposable';
import type { Vec3 } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import type { BandOptions } from '../../model/band';
import { createLattice, type Lattice } from '../../model/lattice';
import type { ReadOptions } from '../../model/points';
import type { Conversion } from '../../ops/level-set/convert';
import { defaultMeshVoxelSize, type GpuMesh } from '../../ops/mesh/load';
import { voxelizeMesh as meshVoxels } from '../../ops/mesh/voxelize';
import {
  POINT_CHANNELS,
  type PointChannel,
  pointChannelsOf,
  withPointChannels,
} from '../../ops/point-channels/from-points';
import { type GridList, voxelizeBatch as batchVoxels } from '../../ops/points/batch';
import type { PointCloud } from '../../ops/points/cloud';
import { defaultVoxelSize } from '../../ops/points/default-size';
import { withSizeAdvice } from '../../ops/points/fitting-size';
import { nearestVoxels } from '../../ops/points/nearest';
import { voxelizeStream as streamVoxels } from '../../ops/points/stream';
import { voxelize as pointVoxels } from '../../ops/points/voxelize';
import { pointsToLevelSet } from '../../ops/spheres/spheres';
import type { WrapOptions } from '../../ops/wrap/wrap';
import { Grid } from '../../tree/grid';
import type { Cancellable } from '../../tree/source';
import { type PointInput, pointSourcesOf } from './loading';

export interface LatticeOptions extends Cancellable {
  /** One size, or one for each axis. The default suits the data. */
  readonly voxelSize?: number | Vec3;
  /** The centre of voxel 0,0,0. The default is the world's origin, with indices shifted to distant data. */
  readonly origin?: Vec3;
}

export type Sized = LatticeOptions & Required<Pick<LatticeOptions, 'voxelSize'>>;

function onLattice(
  size: number | Vec3,
  options: LatticeOptions,
  build: (lattice: Lattice) => Promise<Grid>,
): Promise<Grid> {
  return withSizeAdvice(size, (voxelSize) => build(createLattice(voxelSize, options.origin)), options);
}

/** The voxels that hold a point or, with `nearest`, the eight around each point. */
export async function voxelize(
  gpu: Gpu,
  points: PointCloud,
  options: LatticeOptions & { readonly nearest?: boolean } = {},
): Promise<Grid> {
  using cloud = points.share();
  const build = options.nearest ? nearestVoxels : pointVoxels;
  const size = options.voxelSize ?? (await defaultVoxelSize(gpu, cloud));
  return await onLattice(size, options, (lattice) => build(gpu, cloud, lattice, options));
}

/** A grid for each cloud, as `voxelize` gives it. Small clouds are built in one pass. Disposing the list disposes them all. */
export async function voxelizeBatch(gpu: Gpu, clouds: readonly PointCloud[], options: Sized): Promise<GridList> {
  using stack = new DisposableStack();
  const held = clouds.map((cloud) => stack.use(cloud.share()));
  const build = (voxelSize: Vec3) => {
    const lattice = createLattice(voxelSize, options.origin);
    return batchVoxels(
      gpu,
      held.map((cloud) => ({ cloud, lattice })),
      options,
    );
  };
  return await withSizeAdvice(options.voxelSize, build, options);
}

/** Like `voxelize`, for points of any number: only a shard of them is in memory at a time. */
export async function voxelizeStream(
  gpu: Gpu,
  inputs: PointInput | readonly PointInput[],
  options: Sized & ReadOptions & { readonly nearest?: boolean },
): Promise<Grid> {
  const sources = await pointSourcesOf(inputs, options);
  return (await streamVoxels(gpu, sources, createLattice(options.voxelSize, options.origin), options)).grid;
}

export async function voxelizeMesh(
  gpu: Gpu,
  source: GpuMesh,
  options: LatticeOptions & Parameters<typeof meshVoxels>[3] = {},
): Promise<Grid> {
  using mesh = source.share();
  const size = options.voxelSize ?? defaultMeshVoxelSize(mesh.bounds);
  return await onLattice(size, options, (lattice) => meshVoxels(gpu, mesh, lattice, options));
}

type Spheres = LatticeOptions & { readonly radius: number };

/**
 * A signed distance, in a band of `band` voxels on each side: to spheres of `radius` around points, or to the surface of
 * a grid, as the step `level-set` finds it.
 */
export async function levelSet(
  gpu: Gpu,
  subject: PointCloud | Grid,
  options: (Spheres & BandOptions) | Conversion = {},
): Promise<Grid> {
  if (subject instanceof Grid) return (await import('../../ops/level-set/steps')).levelSet(gpu, subject, options);
  const spheres = options as Spheres;
  using cloud = subject.share();
  const size = spheres.voxelSize ?? (await defaultVoxelSize(gpu, cloud));
  return await onLattice(size, spheres, (lattice) => pointsToLevelSet(gpu, cloud, lattice, spheres));
}

/** A closed, smooth level set through a scan. It closes holes up to `gap` wide. */
export async function wrap(gpu: Gpu, points: PointCloud, options: LatticeOptions & WrapOptions = {}): Promise<Grid> {
  using cloud = points.share();
  const { wrapPoints } = await import('../../ops/wrap/wrap');
  const size = options.voxelSize ?? (await defaultVoxelSize(gpu, cloud));
  return await onLattice(size, options, (lattice) => wrapPoints(gpu, cloud, lattice, options));
}

/** The grid with channels from the points in its voxels. The default is the count, and any colour, intensity and class. */
export async function addChannels(
  gpu: Gpu,
  grid: Grid,
  cloud: PointCloud,
  options: Cancellable & { readonly names?: readonly PointChannel[] } = {},
): Promise<Grid> {
  const { names = pointChannelsOf(cloud.sources) } = options;
  const chosen = names.filter((name) => !POINT_CHANNELS.some((usual) => usual === name));
  return withPointChannels(gpu, grid, cloud, names, { ...options, chosen, mayHaveEmptyVoxels: true });
}
