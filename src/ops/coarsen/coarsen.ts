import { product } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { composed, inverted, scaled } from '../../model/placement';
import { widening } from '../../tree/affine-map';
import { type ChannelRule, derive } from '../../tree/channels/follow';
import { division } from '../../tree/channels/index-map';
import type { Grid } from '../../tree/grid';
import { checkedFactor, coarseLattice, coarsenTopology } from '../../tree/sets/rescale';
import { remakingTiles } from '../../tree/tiles/rules';
import type { Topology } from '../../tree/topology';
import { defineStep } from '../definition';
import { orLevelSet } from '../level-set/dispatch';
import { FACTOR, type Scaling } from '../scaling';

async function coarsenVoxels(gpu: Gpu, grid: Grid, options: Scaling): Promise<Grid> {
  const factor = checkedFactor(options.factor);
  if (product(factor) === 1) return grid.share();
  const { lattice, phase } = coarseLattice(grid.lattice, factor);
  const build = (source: Topology) => coarsenTopology(gpu, source, factor, phase, options);
  const rule: ChannelRule = async (_, target, source) =>
    (await import('../../tree/channels/combine')).combineChannels(
      gpu,
      target,
      [{ grid: source, toTarget: division(source.topology.bounds, factor, phase) }],
      options,
    );
  const tiles = remakingTiles(composed(inverted(widening(factor)), scaled([1, 1, 1], phase)));
  return derive(gpu, grid, { build, rule, lattice, tiles, renumbers: true }, options);
}

export const coarsen = orLevelSet((all) => all.coarsen, coarsenVoxels);

export const coarsenStep = defineStep({
  label: 'Coarsen',
  help: 'Merge blocks of voxels into larger ones',
  group: 'resolution',
  parameters: FACTOR,
  effect: () => 'changesLattice',
  apply: ({ gpu, signal }, grid, values) => coarsen(gpu, grid, { ...values, signal }),
});
