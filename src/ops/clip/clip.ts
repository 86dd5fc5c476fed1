import { InputError } from '../../base/errors';
import { type Box, vec3, type Vec3 } from '../../base/vec3';
import { Gpu } from '../../gpu/gpu';
import { subset } from '../../tree/channels/follow';
import { Grid } from '../../tree/grid';
import { clipTopology } from '../../tree/sets/filter';
import type { Cancellable } from '../../tree/source';
import { defineStep } from '../definition';

/** Keeps the voxels whose centres lie in a box, given in world units or in indices. */
export async function clip(
  gpu: Gpu,
  grid: Grid,
  options: Box & { readonly space?: 'world' | 'index' } & Cancellable,
): Promise<Grid> {
  const { min, max, space = 'world' } = options;
  if (!min.every((low, axis) => low <= max[axis]))
    throw new InputError(`A box cannot run from ${min.join(',')} to ${max.join(',')}.`);
  const { anchor, voxelSize, shift } = grid.lattice;
  const toIndex = (corner: Vec3, inwards: (index: number) => number) =>
    vec3((axis) =>
      space === 'index'
        ? inwards(corner[axis])
        : inwards((corner[axis] - anchor[axis]) / voxelSize[axis]) - shift[axis],
    );
  // A centre typed in decimals, such as 0.3 with voxels of 0.1, counts as inside.
  const box = {
    min: toIndex(min, (index) => Math.ceil(index - 1e-6)),
    max: toIndex(max, (index) => Math.floor(index + 1e-6)),
  };
  return subset(gpu, grid, (source) => clipTopology(gpu, source, box, options), options);
}

export const clipStep = defineStep({
  label: 'Crop',
  help: 'Keep the voxels whose centres lie in a box',
  group: 'filter',
  parameters: {
    min: { kind: 'position', label: 'Min', default: [0, 0, 0], required: true },
    max: { kind: 'position', label: 'Max', default: [1, 1, 1], required: true },
    space: { kind: 'choice', label: 'Units', default: 'world', options: ['world', 'index'] },
  },
  apply: ({ gpu, signal }, grid, values) => clip(gpu, grid, { ...values, signal }),
  methods: { clip },
});
