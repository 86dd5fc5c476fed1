import { InputError } from '../../base/errors';
import { ZERO } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { createLattice, type Lattice } from '../../model/lattice';
import { pointsFromArray } from '../../model/point-array';
import { Grid } from '../../tree/grid';
import type { Cancellable } from '../../tree/source';
import type { PointCloud } from './cloud';
import { loadPoints } from './load';
import { voxelize } from './voxelize';

/** A grid of the voxels with these interleaved i, j, k in the lattice. They may repeat and come in any order. */
export async function gridFromVoxels(
  gpu: Gpu,
  ijk: Int32Array,
  lattice: Lattice,
  options: Cancellable = {},
): Promise<Grid> {
  if (!(ijk instanceof Int32Array)) throw new InputError('Voxel coordinates must be given as an Int32Array.');
  using cloud = await loadPoints(gpu, pointsFromArray(ijk, 'voxel coordinates'), options);
  return await gridOfIndices(gpu, cloud, lattice, options);
}

/** The same for a cloud whose positions are the indices. */
export async function gridOfIndices(
  gpu: Gpu,
  cloud: PointCloud,
  lattice: Lattice,
  options: Cancellable,
): Promise<Grid> {
  using unit = await voxelize(gpu, cloud, createLattice(1, ZERO), options);
  return await Grid.place(gpu, { topology: unit.topology, lattice }, options);
}
