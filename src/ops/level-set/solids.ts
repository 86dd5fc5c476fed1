import { type Box, mapBox, vec3, type Vec3, ZERO } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { createLattice, type Lattice } from '../../model/lattice';
import { inverted, keepsAxes, worldBox } from '../../model/placement';
import type { Grid } from '../../tree/grid';
import type { Cancellable } from '../../tree/source';
import { grownBox } from '../mesh/fixed-point';
import { latticeAround } from '../points/voxelize';
import { bandOf, emptyLevelSet } from './band';
import { combine } from './boolean';
import { carve } from './carve';
import { box, type Solid } from './shapes';

/** A position on a lattice, in its indices. */
export const inIndices = ({ origin, voxelSize }: Lattice, position: Vec3) =>
  vec3((axis) => (position[axis] - origin[axis]) / voxelSize[axis]);

const boxIn = (lattice: Lattice, { min, max }: Box) => ({ min: inIndices(lattice, min), max: inIndices(lattice, max) });

/**
 * Adds a solid that lies along the world's axes to a closed band, or keeps only what lies in it.
 * @param solidOn The solid in the indices of a lattice that has no placement.
 * @param near Any point of the world that is close to it.
 */
export async function withSolid(
  gpu: Gpu,
  grid: Grid,
  action: 'add' | 'keep',
  solidOn: (lattice: Lattice) => Solid,
  near: Vec3,
  { signal }: Cancellable,
): Promise<Grid> {
  if (!grid.placement) return carve(gpu, grid, [solidOn(grid.lattice)], { action, signal });
  const { voxelSize, width } = bandOf(grid);
  const lattice = latticeAround(createLattice(voxelSize), { min: near, max: near });
  using nothing = emptyLevelSet(gpu, { lattice }, width);
  using solid = await carve(gpu, nothing, [solidOn(lattice)], { action: 'add', signal });
  return await combine(gpu, action === 'add' ? 'union' : 'intersection', grid, solid, { signal });
}

/** The part of a box that matters to what lies in `bounds`, which keeps an endless box finite. */
function cutTo(region: Box, bounds: Box | null, margin: number): Box {
  const { min, max } = grownBox(bounds ?? { min: ZERO, max: ZERO }, margin);
  return mapBox(region, (value, axis) => Math.min(Math.max(value, min[axis]), max[axis]));
}

/** What lies in a box, with flat caps. They lie on a box of the world, and around the voxels of a box of indices. */
export function cropBand(
  gpu: Gpu,
  grid: Grid,
  region: Box,
  space: 'world' | 'index',
  options: Cancellable,
): Promise<Grid> {
  const { lattice, placement, bounds, worldBounds } = grid;
  const { width, voxelSize } = bandOf(grid);
  const margin = 2 * width + 2;
  const keeping = (indices: Box) =>
    carve(gpu, grid, [box(cutTo(indices, bounds, margin))], { action: 'keep', signal: options.signal });
  if (space === 'index')
    return keeping(grownBox({ min: mapBox(region, Math.ceil).min, max: mapBox(region, Math.floor).max }, 0.5));
  const cut = cutTo(region, worldBounds, margin * voxelSize);
  if (placement && keepsAxes(placement)) return keeping(boxIn(lattice, worldBox(inverted(placement), cut)));
  return withSolid(gpu, grid, 'keep', (on) => box(boxIn(on, cut)), cut.min, options);
}
