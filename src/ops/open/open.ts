import type { Gpu } from '../../gpu/gpu';
import { subset } from '../../tree/channels/follow';
import type { Grid } from '../../tree/grid';
import { dilateTopology, erodeTopology } from '../../tree/sets/morphology';
import type { Cancellable } from '../../tree/source';
import { openingTileRims } from '../../tree/tiles/rules';
import type { Topology } from '../../tree/topology';
import { defineStep } from '../definition';
import { orLevelSet } from '../level-set/dispatch';
import { NEIGHBOURS, reachOf, type Shape, stencilsOf } from '../shape';

async function openVoxels(gpu: Gpu, grid: Grid, options: Shape & Cancellable): Promise<Grid> {
  const build = async (source: Topology) => {
    using eroded = await erodeTopology(gpu, source, stencilsOf(options), options);
    return await dilateTopology(gpu, eroded, stencilsOf(options), options);
  };
  return subset(gpu, grid, build, openingTileRims(reachOf(options), 2 * reachOf(options)), options);
}

/** Erodes, then dilates: removes what is thinner than the shape. */
export const open = orLevelSet((all) => all.open, openVoxels);

export const openStep = defineStep({
  label: 'Open',
  help: 'Shrink, then dilate, which removes thin parts',
  group: 'shape',
  parameters: NEIGHBOURS,
  apply: ({ gpu, signal }, grid, values) => open(gpu, grid, { ...values, signal }),
  methods: { open },
});
