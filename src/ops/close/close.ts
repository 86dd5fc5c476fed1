import type { Gpu } from '../../gpu/gpu';
import { derive, spreadValues } from '../../tree/channels/follow';
import type { Grid } from '../../tree/grid';
import { dilateTopology, erodeTopology } from '../../tree/sets/morphology';
import type { Cancellable } from '../../tree/source';
import { openingTileRims } from '../../tree/tiles/rules';
import type { Topology } from '../../tree/topology';
import { defineStep } from '../definition';
import { orLevelSet } from '../level-set/dispatch';
import { boxAround, NEIGHBOURS, reachOf, type Shape, stencilsOf } from '../shape';

async function closeVoxels(gpu: Gpu, grid: Grid, options: Shape & Cancellable): Promise<Grid> {
  const build = async (source: Topology) => {
    using dilated = await dilateTopology(gpu, source, stencilsOf(options), options);
    return await erodeTopology(gpu, dilated, stencilsOf(options), options);
  };
  return derive(
    gpu,
    grid,
    { build, rule: spreadValues(boxAround(options)), tiles: openingTileRims(0, 2 * reachOf(options)) },
    options,
  );
}

/** Dilates, then erodes: fills gaps narrower than the shape. */
export const close = orLevelSet((all) => all.close, closeVoxels);

export const closeStep = defineStep({
  label: 'Close',
  help: 'Dilate, then shrink, which fills narrow gaps',
  group: 'shape',
  parameters: NEIGHBOURS,
  effect: () => 'addsVoxels',
  apply: ({ gpu, signal }, grid, values) => close(gpu, grid, { ...values, signal }),
  methods: { close },
});
