import { type Box, ZERO } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import type { Lattice } from '../../model/lattice';
import { Grid, type GridParts } from '../grid';
import type { Cancellable } from '../source';
import type { Topology } from '../topology';
import { carryMapped, carryNearest } from './carry';
import { translation } from './index-map';

/** How the channels of a grid get to the voxels that an operation made of it. */
export type ChannelRule = (gpu: Gpu, target: GridParts, source: Grid, options: Cancellable) => Grid | Promise<Grid>;

/** For a rule between nested sets of voxels, which are the same if they are as many. */
function unlessSame(rule: ChannelRule): ChannelRule {
  return (gpu, target, source, options) =>
    target.topology.voxelCount === source.voxelCount
      ? new Grid({ ...source, ...target })
      : rule(gpu, target, source, options);
}

/** For an operation that only removes voxels. */
export const keepValues = unlessSame((gpu, target, source) => carryMapped(gpu, target, source, translation(ZERO)));

/** For an operation that only adds voxels, at offsets within this box. */
export function spreadValues(box: Box): ChannelRule {
  return unlessSame((gpu, target, source, { signal }) => carryNearest(gpu, target, source, { box, signal }));
}

/** The grid that an operation makes of `grid`, whose topology stays valid until `build` is done. */
export async function derive(
  gpu: Gpu,
  grid: Grid,
  change: { build: (topology: Topology) => Promise<Topology>; rule: ChannelRule; lattice?: Lattice },
  options: Cancellable,
): Promise<Grid> {
  const { build, rule, lattice = grid.lattice } = change;
  using source = grid.share();
  using topology = await build(source.topology);
  if (source.channels.length === 0) return await Grid.place(gpu, { topology, lattice }, options);
  using result = await rule(gpu, { topology, lattice }, source, options);
  return await Grid.place(gpu, result, options);
}

/** The grid of some of the voxels of `grid`, which keep their values. */
export function subset(
  gpu: Gpu,
  grid: Grid,
  build: (topology: Topology) => Promise<Topology>,
  options: Cancellable,
): Promise<Grid> {
  return derive(gpu, grid, { build, rule: keepValues }, options);
}
