import { Gpu } from '../../gpu/gpu';
import { subset } from '../../tree/channels/follow';
import { Grid } from '../../tree/grid';
import { subtractTopology } from '../../tree/sets/boolean';
import type { Cancellable } from '../../tree/source';
import { defineStep } from '../definition';
import { OTHER, placedIn } from '../operand';

export async function difference(gpu: Gpu, grid: Grid, other: Grid, options: Cancellable = {}): Promise<Grid> {
  const placed = placedIn(grid.lattice, other);
  return subset(gpu, grid, (source) => subtractTopology(gpu, source, placed, options), options);
}

export const differenceStep = defineStep({
  label: 'Difference',
  help: 'Remove the voxels of another grid',
  group: 'combine',
  parameters: OTHER,
  apply: ({ gpu, signal, operand }, grid, { other }) => difference(gpu, grid, operand(other), { signal }),
  methods: { difference },
});
