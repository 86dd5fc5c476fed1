import { product } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { type ChannelRule, derive } from '../../tree/channels/follow';
import { division } from '../../tree/channels/index-map';
import type { Grid } from '../../tree/grid';
import { checkedFactor, fineLattice, refineTopology } from '../../tree/sets/rescale';
import { tilesAsVoxels } from '../../tree/tiles/rules';
import type { Topology } from '../../tree/topology';
import { defineStep } from '../definition';
import { orLevelSet } from '../level-set/dispatch';
import { FACTOR, type Scaling } from '../scaling';

async function refineVoxels(gpu: Gpu, grid: Grid, options: Scaling): Promise<Grid> {
  const factor = checkedFactor(options.factor);
  if (product(factor) === 1) return grid.share();
  const lattice = fineLattice(grid.lattice, factor);
  const build = (source: Topology) => refineTopology(gpu, source, factor, options);
  const rule: ChannelRule = async (_, target, source) =>
    (await import('../../tree/channels/split')).splitChannels(
      gpu,
      target,
      source,
      division(target.topology.bounds, factor),
    );
  return derive(gpu, grid, { build, rule, lattice, tiles: tilesAsVoxels, renumbers: true }, options);
}

export const refine = orLevelSet((all) => all.refine, refineVoxels);

export const refineStep = defineStep({
  label: 'Refine',
  help: 'Split every voxel into smaller ones',
  group: 'resolution',
  parameters: FACTOR,
  effect: () => 'changesLattice',
  apply: ({ gpu, signal }, grid, values) => refine(gpu, grid, { ...values, signal }),
});
