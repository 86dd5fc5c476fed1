import type { Gpu } from '../../gpu/gpu';
import { subset } from '../../tree/channels/follow';
import type { Grid } from '../../tree/grid';
import { erodeTopology } from '../../tree/sets/morphology';
import type { Cancellable } from '../../tree/source';
import { openingTileRims } from '../../tree/tiles/rules';
import type { Topology } from '../../tree/topology';
import { defineStep } from '../definition';
import { orLevelSet } from '../level-set/dispatch';
import { BOX, NEIGHBOURS, reachOf, type Shape, stencilsOf } from '../shape';

async function erodeVoxels(gpu: Gpu, grid: Grid, options: Shape & Cancellable): Promise<Grid> {
  const build = (source: Topology) => erodeTopology(gpu, source, stencilsOf(options), options);
  return subset(gpu, grid, build, openingTileRims(reachOf(options), reachOf(options)), options);
}

/** Keeps the voxels whose whole shape is active. */
export const erode = orLevelSet((all) => all.erode, erodeVoxels);

export const erodeStep = defineStep({
  label: 'Erode',
  help: 'Keep the voxels whose whole box from min to max is active',
  group: 'shape',
  parameters: BOX,
  apply: ({ gpu, signal }, grid, values) => erode(gpu, grid, { ...values, signal }),
  methods: { erode },
});

export const shrinkStep = defineStep({
  label: 'Shrink',
  help: 'Keep the voxels that have all their neighbours',
  group: 'shape',
  alias: 'erode',
  parameters: NEIGHBOURS,
  apply: ({ gpu, signal }, grid, values) => erode(gpu, grid, { ...values, signal }),
});
