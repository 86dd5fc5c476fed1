import { vec3, type Vec3 } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { createLattice } from '../../model/lattice';
import { inverted, placedBy, scaleOf } from '../../model/placement';
import type { Grid } from '../../tree/grid';
import type { Cancellable } from '../../tree/source';
import { defineStep } from '../definition';

/** The grid on a lattice of another voxel size, with voxel 0,0,0 centred on `origin`. */
async function resample(
  gpu: Gpu,
  grid: Grid,
  options: { readonly voxelSize: number | Vec3; readonly origin?: Vec3 } & Cancellable,
): Promise<Grid> {
  // The size and the origin are the world's, and a placement lies between that and the lattice.
  const { placement } = grid;
  const given = createLattice(options.voxelSize, options.origin);
  const voxelSize = vec3((axis) => given.voxelSize[axis] / scaleOf(placement));
  const origin = options.origin && placedBy(placement && inverted(placement), options.origin);
  return (await import('./resample')).resample(gpu, grid, createLattice(voxelSize, origin), options);
}

export const resampleStep = defineStep({
  label: 'Resample',
  help: 'Move to another voxel size, with a voxel centred on the origin',
  group: 'resolution',
  parameters: { size: { kind: 'number', label: 'Voxel size', default: 1, min: 1e-30, max: 1e30, required: true } },
  effect: () => 'changesLattice',
  apply: ({ gpu, signal }, grid, { size }) => resample(gpu, grid, { voxelSize: size, signal }),
  methods: { resample },
});
