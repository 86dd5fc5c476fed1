import '../../base/disposable';
import { InputError } from '../../base/errors';
import { type Box, vec3, type Vec3 } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { inverted, keepsAxes, worldBox } from '../../model/placement';
import { Grid, partsOf } from '../../tree/grid';
import type { Cancellable } from '../../tree/source';
import { clipLayers } from '../../tree/tiles/layers';
import { defineStep } from '../definition';
import { intersection } from '../intersection/intersection';
import { orLevelSet } from '../level-set/dispatch';

/** Keeps what lies in a box of indices, inactive values too. */
export async function clipIndices(gpu: Gpu, grid: Grid, box: Box, { signal }: Cancellable): Promise<Grid> {
  using owned = new DisposableStack();
  const work = { gpu, owned, signal };
  const source = owned.use(grid.share());
  const inside = source.inside && (await clipLayers(work, source.inside, box));
  const inactive = await clipLayers(work, source.inactive, box);
  return await Grid.place(
    gpu,
    { ...source, ...partsOf(await clipLayers(work, source.layers, box)), inside, inactive },
    work,
  );
}

async function clipVoxels(
  gpu: Gpu,
  grid: Grid,
  options: Box & { readonly space?: 'world' | 'index' } & Cancellable,
): Promise<Grid> {
  const { min, max, space = 'world' } = options;
  using source = grid.share();
  const placement = space === 'world' ? source.placement : undefined;
  const around = placement ? worldBox(inverted(placement), options) : options;
  const { anchor, voxelSize, shift } = source.lattice;
  const toIndex = (corner: Vec3, inwards: (index: number) => number) =>
    vec3((axis) =>
      space === 'index'
        ? inwards(corner[axis])
        : inwards((corner[axis] - anchor[axis]) / voxelSize[axis]) - shift[axis],
    );
  // A centre typed in decimals, such as 0.3 with voxels of 0.1, counts as inside.
  const box = {
    min: toIndex(around.min, (index) => Math.ceil(index - 1e-6)),
    max: toIndex(around.max, (index) => Math.floor(index + 1e-6)),
  };
  using clipped = await clipIndices(gpu, source, box, options);
  if (!placement || keepsAxes(placement)) return clipped.share();
  const { selectVoxels } = await import('../edit/select');
  using inside = await selectVoxels(gpu, clipped, [{ mode: 'add', region: { shape: 'box', min, max } }], options);
  return await intersection(gpu, clipped, inside, options);
}

/** Keeps the voxels whose centres lie in a box, given in world units or in indices. */
export async function clip(...[gpu, grid, options]: Parameters<typeof clipVoxels>): Promise<Grid> {
  const { min, max } = options;
  if (!min.every((low, axis) => low <= max[axis]))
    throw new InputError(`A box cannot run from ${min.join(',')} to ${max.join(',')}.`);
  return orLevelSet((all) => all.clip, clipVoxels)(gpu, grid, options);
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
  bearing: () => 'byPlace',
  apply: ({ gpu, signal }, grid, values) => clip(gpu, grid, { ...values, signal }),
  methods: { clip },
});
