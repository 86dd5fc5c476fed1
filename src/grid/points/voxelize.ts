import shader from '../../../shaders/points/voxelize.wgsl';
import { InputError } from '../../base/errors';
import { type Box, mapBox } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { Grid } from '../grid';
import { indexOf, type Lattice, shiftFor, withPlacement } from '../lattice';
import { buildTopology } from '../tree/build';
import type { Cancellable, VoxelSource } from '../tree/source';
import type { PointCloud } from './cloud';
import { eachChunk } from './each-chunk';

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
  return withPlacement(lattice, { shift: shiftFor(lattice, bounds) });
}

function pointSource(gpu: Gpu, cloud: PointCloud, lattice: Lattice): VoxelSource {
  return {
    bounds: indexBounds(lattice, cloud.bounds),
    items: cloud.records / 4,
    mark(pass) {
      eachChunk(gpu, cloud, lattice, (chunk, resources, constants) => {
        const threads = Math.ceil(chunk.records / 4);
        gpu.forEach(
          shader,
          'markPoints',
          threads,
          { ...pass.resources, ...resources },
          { ...pass.constants, ...constants },
        );
      });
    },
  };
}

/** The voxels that hold a point. */
export async function voxelize(gpu: Gpu, cloud: PointCloud, wanted: Lattice, options: Cancellable = {}): Promise<Grid> {
  using held = cloud.share();
  const lattice = latticeAround(wanted, held.bounds);
  using topology = await buildTopology(gpu, pointSource(gpu, held, lattice), options);
  return new Grid({ topology, lattice });
}
