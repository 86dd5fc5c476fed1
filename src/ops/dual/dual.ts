import { InputError } from '../../base/errors';
import { vec3 } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { changedLattice } from '../../model/lattice';
import { derive, keepValues, spreadValues } from '../../tree/channels/follow';
import type { Grid } from '../../tree/grid';
import { dilateTopology, erodeTopology } from '../../tree/sets/morphology';
import type { Cancellable } from '../../tree/source';
import { openingTileRims } from '../../tree/tiles/rules';
import type { Topology } from '../../tree/topology';
import { defineStep } from '../definition';
import { orLevelSet } from '../level-set/dispatch';
import { boxAround, stencilsOf } from '../shape';

export interface DualOptions extends Cancellable {
  /** Only the corners that have all eight voxels. */
  readonly interior?: boolean;
  /** fVDB's form of that, which lies one voxel off those corners. */
  readonly excludeBorder?: boolean;
}

function checkBorder({ interior, excludeBorder }: DualOptions): void {
  if (interior && excludeBorder) throw new InputError('dual takes interior or exclude-border, not both.');
}

async function dualVoxels(gpu: Gpu, grid: Grid, options: DualOptions = {}): Promise<Grid> {
  checkBorder(options);
  const { anchor, voxelSize } = grid.lattice;
  const lattice = changedLattice(grid.lattice, { anchor: vec3((axis) => anchor[axis] - voxelSize[axis] / 2) });
  const corners = options.interior ? { min: -1, max: 0 } : { min: 0, max: 1 };
  const erodes = options.interior || options.excludeBorder;
  const build = (source: Topology) =>
    (erodes ? erodeTopology : dilateTopology)(gpu, source, stencilsOf(corners), options);
  const rule = erodes ? keepValues : spreadValues(boxAround(corners));
  return derive(gpu, grid, { build, rule, lattice, tiles: openingTileRims(erodes ? 1 : 0, 1) }, options);
}

/** A voxel for each corner of the grid's voxels. */
export const dual = orLevelSet((all) => all.dual, dualVoxels);

export const dualStep = defineStep({
  label: 'Dual',
  help: 'Put a voxel on every corner, or only on those that have all eight voxels',
  group: 'shape',
  parameters: {
    interior: { kind: 'flag', label: 'Interior', default: false },
    excludeBorder: { kind: 'flag', label: 'Exclude border, as fVDB', default: false },
  },
  check: checkBorder,
  bearing: ({ interior, excludeBorder }) => (interior || excludeBorder ? 'byNeighbours' : undefined),
  effect: () => 'changesLattice',
  apply: ({ gpu, signal }, grid, values) => dual(gpu, grid, { ...values, signal }),
});
