import type { Gpu } from '../../gpu/gpu';
import { derive, spreadValues } from '../../tree/channels/follow';
import type { Grid } from '../../tree/grid';
import { dilateTopology } from '../../tree/sets/morphology';
import type { Cancellable } from '../../tree/source';
import { openingTileRims } from '../../tree/tiles/rules';
import type { Topology } from '../../tree/topology';
import { defineStep } from '../definition';
import { orLevelSet } from '../level-set/dispatch';
import { BOX, boxAround, NEIGHBOURS, type Shape, stencilsOf } from '../shape';

async function dilateVoxels(gpu: Gpu, grid: Grid, options: Shape & Cancellable): Promise<Grid> {
  const build = (source: Topology) => dilateTopology(gpu, source, stencilsOf(options), options);
  return derive(gpu, grid, { build, rule: spreadValues(boxAround(options)), tiles: openingTileRims(0, 1) }, options);
}

export const dilate = orLevelSet((all) => all.dilate, dilateVoxels);

export const padStep = defineStep({
  label: 'Pad',
  help: 'Add the box from min to max around every voxel',
  group: 'shape',
  parameters: BOX,
  effect: ({ min, max }) => ([min, max].flat().some(Boolean) ? 'addsVoxels' : undefined),
  apply: ({ gpu, signal }, grid, values) => dilate(gpu, grid, { ...values, signal }),
  methods: { pad: dilate },
});

export const dilateStep = defineStep({
  label: 'Dilate',
  help: 'Add the neighbours of every voxel',
  group: 'shape',
  parameters: NEIGHBOURS,
  effect: () => 'addsVoxels',
  apply: ({ gpu, signal }, grid, values) => dilate(gpu, grid, { ...values, signal }),
  methods: { dilate },
});
