import shader from '../../../shaders/ops/points/nearest.wgsl';
import { mapBox } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import type { Lattice } from '../../model/lattice';
import { buildTopology } from '../../tree/build';
import { Grid } from '../../tree/grid';
import type { Cancellable, VoxelSource } from '../../tree/source';
import { dilate } from '../dilate/dilate';
import type { PointCloud } from './cloud';
import { eachChunk } from './each-chunk';
import { latticeAround } from './voxelize';

function lowestVoxels(gpu: Gpu, cloud: PointCloud, lattice: Lattice): VoxelSource {
  const { anchor, voxelSize, shift } = lattice;
  return {
    bounds:
      cloud.bounds &&
      mapBox(
        cloud.bounds,
        (position, axis) => Math.floor((position - anchor[axis]) * (1 / voxelSize[axis])) - shift[axis],
      ),
    items: cloud.records,
    mark(pass) {
      eachChunk(cloud, lattice, (chunk, resources, constants) => {
        const bound = { ...pass.resources, ...resources };
        gpu.forEach(shader, 'markLowest', chunk.records, bound, { ...pass.constants, ...constants });
      });
    },
  };
}

/** The eight voxels whose centres surround each point: those that trilinear interpolation at the point reads. */
export async function nearestVoxels(
  gpu: Gpu,
  points: PointCloud,
  wanted: Lattice,
  options: Cancellable = {},
): Promise<Grid> {
  using cloud = points.share();
  const lattice = latticeAround(wanted, cloud.bounds);
  using topology = await buildTopology(gpu, lowestVoxels(gpu, cloud, lattice), options);
  using lowest = new Grid({ topology, lattice });
  return await dilate(gpu, lowest, { min: 0, max: 1, signal: options.signal });
}
