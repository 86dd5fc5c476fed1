import { type Box, ZERO } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import type { Lattice } from '../../model/lattice';
import { Grid, type GridParts } from '../grid';
import type { Cancellable } from '../source';
import type { TileRule } from '../tiles/rules';
import { changeWhole, type WholeChange } from '../tiles/whole';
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

export interface Derivation extends Omit<WholeChange, 'apply'> {
  readonly build: (topology: Topology) => Promise<Topology>;
  readonly rule: ChannelRule;
  readonly lattice?: Lattice;
}

/** The grid that an operation on topologies makes of `grid`. */
export function derive(gpu: Gpu, grid: Grid, change: Derivation, options: Cancellable): Promise<Grid> {
  const { build, rule, lattice = grid.lattice } = change;
  async function apply(source: Grid): Promise<Grid> {
    using topology = await build(source.topology);
    if (source.channels.length === 0) return new Grid({ topology, lattice });
    return await rule(gpu, { topology, lattice }, source, options);
  }
  return changeWhole(gpu, grid, { ...change, apply }, options);
}

/** The grid of some of the voxels of `grid`, which keep their values. */
export function subset(
  gpu: Gpu,
  grid: Grid,
  build: Derivation['build'],
  tiles: TileRule,
  options: Cancellable,
): Promise<Grid> {
  return derive(gpu, grid, { build, rule: keepValues, tiles }, options);
}
