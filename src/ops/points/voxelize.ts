import shader from '../../../shaders/ops/points/voxelize.wgsl';
import { InputError } from '../../base/errors';
import { type Box, mapBox } from '../../base/vec3';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import type { KernelName } from '../../gpu/kernel';
import { changedLattice, indexOf, type Lattice, shiftFor } from '../../model/lattice';
import { buildTopology } from '../../tree/build';
import { Grid } from '../../tree/grid';
import { type Cancellable, type MarkPass, PASSES, type VoxelSource } from '../../tree/source';
import { LEAF_BYTES } from '../../tree/topology';
import type { PointCloud, PointEncoding } from './cloud';
import { eachChunk } from './each-chunk';
import { FORMATS } from './quantiser';

/** Exact, because assignment never decreases along an axis. */
export function indexBounds(lattice: Lattice, world: Box | null): Box | null {
  return world && mapBox(world, (position, axis) => indexOf(lattice, position, axis));
}

/** The lattice, shifted as voxels within these world bounds need. */
export function latticeAround(lattice: Lattice, world: Box | null): Lattice {
  const bounds = indexBounds(lattice, world);
  if (bounds && ![...bounds.min, ...bounds.max].every((index) => Math.abs(index) < 2 ** 52)) {
    throw new InputError(
      `The voxel size ${lattice.voxelSize[0]} is finer than float64 coordinates this large can tell apart.`,
    );
  }
  return changedLattice(lattice, { shift: shiftFor(lattice, bounds) });
}

/** Marks this small stay in each processor's cache, and are so few that threads would queue to test them. */
const CACHED_MARK_BYTES = 2 ** 18;
/** Enough points, for each byte of marks, that most marks are set once they have passed. */
const PRIMING_RECORDS_PER_BYTE = 8;
const MIN_PRIMING_STRIDE = 16;
const MIN_RECORDS_TO_PRIME = 2 ** 22;
/** A pass over more than this, which a wrong guess wastes, costs more than the wait that a right one saves. */
const MAX_RECORDS_TO_GUESS = 2 ** 20;
const SPARSE_RECORDS_PER_LEAF = 512;

function markPoints(gpu: Gpu, cloud: PointCloud, lattice: Lattice, pass: MarkPass): void {
  const { marks } = pass;
  const primes = marks.size <= CACHED_MARK_BYTES && cloud.records >= MIN_RECORDS_TO_PRIME;
  const isSparse = pass.voxels && cloud.records <= (marks.size / LEAF_BYTES) * SPARSE_RECORDS_PER_LEAF;
  using earlier = primes ? gpu.allocate(marks.size) : undefined;
  eachChunk(cloud, lattice, (chunk, resources, constants) => {
    const quads = Math.ceil(chunk.records / 4);
    const run = (stride: number, primed?: OwnedBuffer) =>
      gpu.forEach(
        shader,
        'markPoints',
        { count: Math.ceil(quads / stride), steps: 4 },
        // The kernel ignores `earlier` unless it is primed, so any buffer will do until then.
        {
          ...pass.resources,
          ...resources,
          sampling: { stride, isSparse, isPrimed: Boolean(primed) },
          earlier: primed ?? chunk.positions,
        },
        { ...pass.constants, ...constants },
      );
    if (earlier) {
      run(Math.max(MIN_PRIMING_STRIDE, Math.floor(chunk.records / marks.size / PRIMING_RECORDS_PER_BYTE)));
      gpu.copy({ buffer: marks }, earlier);
    }
    run(1, earlier);
  });
}

/** The two passes over points of this format. */
export function pointKernels(format: PointEncoding['format']): KernelName[] {
  return [PASSES.leaves, PASSES.voxels].map((PASS) => [shader, 'markPoints', { PASS, FORMAT: FORMATS[format] }]);
}

function pointSource(gpu: Gpu, cloud: PointCloud, lattice: Lattice): VoxelSource {
  return {
    bounds: indexBounds(lattice, cloud.bounds),
    items: cloud.records / 4,
    expectedLeaves:
      cloud.records <= MAX_RECORDS_TO_GUESS ? Math.min(cloud.records, 2 ** 14 + cloud.records / 8) : undefined,
    mark: (pass) => markPoints(gpu, cloud, lattice, pass),
  };
}

/** The voxels that hold a point. */
export async function voxelize(gpu: Gpu, cloud: PointCloud, wanted: Lattice, options: Cancellable = {}): Promise<Grid> {
  using held = cloud.share();
  const lattice = latticeAround(wanted, held.bounds);
  using topology = await buildTopology(gpu, pointSource(gpu, held, lattice), options);
  return new Grid({ topology, lattice });
}
