import '../../base/disposable';
import type { Gpu } from '../../gpu/gpu';
import type { Grid } from '../../tree/grid';
import { intersectTopologies } from '../../tree/sets/boolean';
import type { Cancellable } from '../../tree/source';
import { intersectLayers } from '../../tree/tiles/layers';
import { defineStep } from '../definition';
import { orLevelSet } from '../level-set/dispatch';
import { masking, OTHER } from '../operand';

/** The voxels of `grid`, with its channels, that `other` has too. */
export const intersection = orLevelSet((all) => all.intersection, masking(intersectTopologies, intersectLayers));

/** Keeps the voxels whose entry in `keep`, by rank, is not zero. */
export async function prune(
  gpu: Gpu,
  grid: Grid,
  options: { readonly keep: ArrayLike<number | boolean> } & Cancellable,
): Promise<Grid> {
  using source = grid.share();
  return await (await import('./by-mask')).pruneByMask(gpu, source, options.keep, options);
}

export const intersectionStep = defineStep({
  label: 'Intersection',
  help: 'Keep the voxels that another grid has too, as with a mask',
  group: 'combine',
  alias: 'prune',
  parameters: OTHER,
  bearing: () => 'byPlace',
  apply: ({ gpu, signal, operand }, grid, { other }) => intersection(gpu, grid, operand(other), { signal }),
  methods: { intersection, prune },
});
