import { product } from '../../base/vec3';
import { Gpu } from '../../gpu/gpu';
import { combineChannels } from '../../tree/channels/combine';
import { type ChannelRule, derive } from '../../tree/channels/follow';
import { division } from '../../tree/channels/index-map';
import { Grid } from '../../tree/grid';
import { checkedFactor, coarseLattice, coarsenTopology } from '../../tree/sets/rescale';
import { Topology } from '../../tree/topology';
import { defineStep } from '../definition';
import { FACTOR, type Scaling } from '../scaling';

export async function coarsen(gpu: Gpu, grid: Grid, options: Scaling): Promise<Grid> {
  const factor = checkedFactor(options.factor);
  if (product(factor) === 1) return grid.share();
  const { lattice, phase } = coarseLattice(grid.lattice, factor);
  const build = (source: Topology) => coarsenTopology(gpu, source, factor, phase, options);
  const toTarget = division(grid.topology.bounds, factor, phase);
  const rule: ChannelRule = (_, target, source) => combineChannels(gpu, target, [{ grid: source, toTarget }], options);
  return derive(gpu, grid, { build, rule, lattice }, options);
}

export const coarsenStep = defineStep({
  label: 'Coarsen',
  help: 'Merge blocks of voxels into larger ones',
  group: 'resolution',
  parameters: FACTOR,
  effect: () => 'changesLattice',
  apply: ({ gpu, signal }, grid, values) => coarsen(gpu, grid, { ...values, signal }),
  methods: { coarsen },
});
