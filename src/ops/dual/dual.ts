import { vec3 } from '../../base/vec3';
import { Gpu } from '../../gpu/gpu';
import { withPlacement } from '../../model/lattice';
import { derive, keepValues, spreadValues } from '../../tree/channels/follow';
import { Grid } from '../../tree/grid';
import { dilateTopology, erodeTopology } from '../../tree/sets/morphology';
import type { Cancellable } from '../../tree/source';
import { Topology } from '../../tree/topology';
import { defineStep } from '../definition';
import { boxAround, stencilsOf } from '../shape';

/** A voxel for each corner of the grid's voxels, or only for the corners that have all eight. */
export async function dual(
  gpu: Gpu,
  grid: Grid,
  options: { readonly excludeBorder?: boolean } & Cancellable = {},
): Promise<Grid> {
  const { anchor, voxelSize } = grid.lattice;
  const lattice = withPlacement(grid.lattice, { anchor: vec3((axis) => anchor[axis] - voxelSize[axis] / 2) });
  const corners = { min: 0, max: 1 };
  const apply = options.excludeBorder ? erodeTopology : dilateTopology;
  const rule = options.excludeBorder ? keepValues : spreadValues(boxAround(corners));
  const build = (source: Topology) => apply(gpu, source, stencilsOf(corners), options);
  return derive(gpu, grid, { build, rule, lattice }, options);
}

export const dualStep = defineStep({
  label: 'Dual',
  help: 'Put a voxel on every corner, or only on those inside',
  group: 'shape',
  parameters: { excludeBorder: { kind: 'flag', label: 'Exclude border', default: false } },
  effect: () => 'changesLattice',
  apply: ({ gpu, signal }, grid, values) => dual(gpu, grid, { ...values, signal }),
  methods: { dual },
});
