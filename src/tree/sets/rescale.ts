import coarsen from '../../../shaders/tree/sets/coarsen.wgsl';
import refine from '../../../shaders/tree/sets/refine.wgsl';
import { CapacityError, InputError } from '../../base/errors';
import { formatCount } from '../../base/format';
import { mapBox, product, toVec3, vec3, type Vec3, ZERO } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { changedLattice, createLattice, type Lattice } from '../../model/lattice';
import { buildTopology } from '../build';
import type { Cancellable, VoxelSource } from '../source';
import { LEAF_BYTES, type Topology } from '../topology';

export const MAX_FACTOR = 4096;
const MAX_THREADS = 2 ** 31;

export function checkedFactor(factor: number | Vec3): Vec3 {
  const factors = toVec3(factor);
  if (factors.every((value) => Number.isInteger(value) && value >= 1 && value <= MAX_FACTOR)) return factors;
  throw new InputError(`A factor must be a whole number from 1 to ${MAX_FACTOR}, not ${factor}.`);
}

/** The coarse lattice over the same extent. Fine voxel `i` lies in coarse voxel `floor((i + phase) / factor)`. */
export function coarseLattice(fine: Lattice, factor: Vec3): { lattice: Lattice; phase: Vec3 } {
  const { voxelSize } = createLattice(vec3((axis) => fine.voxelSize[axis] * factor[axis]));
  const anchor = vec3((axis) => fine.anchor[axis] + ((factor[axis] - 1) / 2) * fine.voxelSize[axis]);
  const shift = vec3((axis) => Math.floor(fine.shift[axis] / factor[axis] / 4096) * 4096);
  const phase = vec3((axis) => fine.shift[axis] - shift[axis] * factor[axis]);
  return { lattice: changedLattice(fine, { voxelSize, anchor, shift }), phase };
}

/** The fine lattice over the same extent. Fine voxel `i` lies in coarse voxel `floor(i / factor)`. */
export function fineLattice(coarse: Lattice, factor: Vec3): Lattice {
  const { voxelSize } = createLattice(vec3((axis) => coarse.voxelSize[axis] / factor[axis]));
  const anchor = vec3((axis) => coarse.anchor[axis] - ((factor[axis] - 1) / 2) * voxelSize[axis]);
  return changedLattice(coarse, { voxelSize, anchor, shift: vec3((axis) => coarse.shift[axis] * factor[axis]) });
}

export async function coarsenTopology(
  gpu: Gpu,
  topology: Topology,
  factor: Vec3,
  phase: Vec3,
  options: Cancellable,
): Promise<Topology> {
  using source = topology.share();
  const { leafCount, bounds } = source;
  const bound = { ...source.bind('source'), scaling: { factor, leafCount, phase: vec3((axis) => phase[axis] / 8) } };
  const work = { count: leafCount, steps: 8 };
  const coarse: VoxelSource = {
    bounds: bounds && mapBox(bounds, (index, axis) => Math.floor((index + phase[axis]) / factor[axis])),
    items: leafCount,
    expectedLeaves: leafCount,
    mark: ({ voxels, resources, constants }) =>
      gpu.forEach(coarsen, voxels ? 'markSlabs' : 'markLeaves', work, { ...resources, ...bound }, constants),
  };
  return await buildTopology(gpu, coarse, options);
}

/** Refuses, before any work, a result that would not fit even as full leaves. */
export function checkRefinable(gpu: Gpu, threads: number, voxels: number): void {
  const excess = Math.max(threads / MAX_THREADS, ((voxels / 512) * LEAF_BYTES) / gpu.maxBufferBytes);
  if (excess > 1)
    throw new CapacityError(`Refining to ${formatCount(voxels)} voxels is more than this GPU can hold.`, excess);
}

export async function refineTopology(
  gpu: Gpu,
  topology: Topology,
  factor: Vec3,
  options: Cancellable,
): Promise<Topology> {
  using source = topology.share();
  const { leafCount, bounds } = source;
  const items = leafCount * product(factor);
  checkRefinable(gpu, items, source.voxelCount * product(factor));
  const scaling = { factor, leafCount, phase: ZERO };
  const bound = source.bind('source');
  const fine: VoxelSource = {
    bounds: bounds && {
      min: vec3((axis) => bounds.min[axis] * factor[axis]),
      max: vec3((axis) => (bounds.max[axis] + 1) * factor[axis] - 1),
    },
    items,
    expectedLeaves: items,
    mark: ({ resources, constants }) =>
      gpu.forEach(refine, 'markLeaves', items, { ...resources, ...bound, scaling }, constants),
    fill: ({ leaves: result, leafCount }) =>
      gpu.forEach(
        refine,
        'gatherSlabs',
        { count: leafCount * 4, steps: 2 },
        { ...bound, result, scaling: { ...scaling, leafCount } },
      ),
  };
  return await buildTopology(gpu, fine, options);
}
