import type { Gpu } from '../../gpu/gpu';
import type { Grid } from '../../tree/grid';
import { MAX_PADDING } from '../../tree/sets/morphology';
import type { Cancellable } from '../../tree/source';
import { defineStep } from '../definition';
import { difference } from '../difference/difference';
import { erode } from '../erode/erode';
import { orLevelSet } from '../level-set/dispatch';

async function hollowVoxels(
  gpu: Gpu,
  grid: Grid,
  options: { readonly thickness?: number } & Cancellable = {},
): Promise<Grid> {
  const { thickness: steps = 1, signal } = options;
  using source = grid.share();
  using shape = source.with({ channels: [] });
  using core = await erode(gpu, shape, { neighbours: 26, steps, signal });
  return await difference(gpu, source, core, options);
}

/** Keeps the voxels within `thickness` of the outside, corners included. */
export const hollow = orLevelSet((all) => all.hollow, hollowVoxels);

export const hollowStep = defineStep({
  label: 'Hollow',
  help: 'Keep a shell of the given thickness',
  group: 'shape',
  parameters: { thickness: { kind: 'integer', label: 'Thickness', default: 1, min: 1, max: MAX_PADDING } },
  apply: ({ gpu, signal }, grid, values) => hollow(gpu, grid, { ...values, signal }),
});
