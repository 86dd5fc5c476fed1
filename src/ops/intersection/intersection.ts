import { Gpu } from '../../gpu/gpu';
import { subset } from '../../tree/channels/follow';
import { Grid } from '../../tree/grid';
import { intersectTopologies } from '../../tree/sets/boolean';
import { pruneTopology } from '../../tree/sets/filter';
import type { Cancellable } from '../../tree/source';
import { defineStep } from '../definition';
import { OTHER, placedIn } from '../operand';

/** The voxels of `grid`, with its channels, that `other` has too. */
export async function intersection(gpu: Gpu, grid: Grid, other: Grid, options: Cancellable = {}): Promise<Grid> {
  const placed = placedIn(grid.lattice, other);
  return subset(gpu, grid, (source) => intersectTopologies(gpu, source, placed, options), options);
}

/** Keeps the voxels whose entry in `keep`, by rank, is not zero. */
export async function prune(
  gpu: Gpu,
  grid: Grid,
  options: { readonly keep: ArrayLike<number | boolean> } & Cancellable,
): Promise<Grid> {
  return subset(gpu, grid, (source) => pruneTopology(gpu, source, options.keep, options), options);
}

export const intersectionStep = defineStep({
  label: 'Intersection',
  help: 'Keep the voxels that another grid has too, as with a mask',
  group: 'combine',
  alias: 'prune',
  parameters: OTHER,
  apply: ({ gpu, signal, operand }, grid, { other }) => intersection(gpu, grid, operand(other), { signal }),
  methods: { intersection, prune },
});
