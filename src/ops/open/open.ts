import { Gpu } from '../../gpu/gpu';
import { subset } from '../../tree/channels/follow';
import { Grid } from '../../tree/grid';
import { dilateTopology, erodeTopology } from '../../tree/sets/morphology';
import type { Cancellable } from '../../tree/source';
import { openingTileRims } from '../../tree/tiles/rules';
import { Topology } from '../../tree/topology';
import { defineStep } from '../definition';
import { NEIGHBOURS, reachOf, type Shape, stencilsOf } from '../shape';

/** Erodes, then dilates: removes what is thinner than the shape. */
export async function open(gpu: Gpu, grid: Grid, options: Shape & Cancellable): Promise<Grid> {
  const build = async (source: Topology) => {
    using eroded = await erodeTopology(gpu, source, stencilsOf(options), options);
    return await dilateTopology(gpu, eroded, stencilsOf(options), options);
  };
  return subset(gpu, grid, build, openingTileRims(reachOf(options), 2 * reachOf(options)), options);
}

export const openStep = defineStep({
  label: 'Open',
  help: 'Shrink, then dilate, which removes thin parts',
  group: 'shape',
  parameters: NEIGHBOURS,
  apply: ({ gpu, signal }, grid, values) => open(gpu, grid, { ...values, signal }),
  methods: { open },
});
