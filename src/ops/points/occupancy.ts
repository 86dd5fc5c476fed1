import shader from '../../../shaders/ops/points/occupancy.wgsl';
import type { Gpu } from '../../gpu/gpu';
import type { EntryOf } from '../../gpu/shader';
import { zeroedByRank } from '../../tree/channels/channel';
import type { Grid } from '../../tree/grid';
import type { PointCloud } from './cloud';
import { eachChunk } from './each-chunk';

export interface FullestVoxel {
  readonly points: number;
  /** The voxel has more points than were allowed, and all are at one position, so that no voxel size parts them. */
  readonly coincide: boolean;
}

/** Counts the points of the fullest voxel. The caller keeps the grid and the cloud alive until it is done. */
export async function fullestVoxel(gpu: Gpu, grid: Grid, cloud: PointCloud, allowed: number): Promise<FullestVoxel> {
  const { voxelCount } = grid;
  using counts = zeroedByRank(gpu, voxelCount);
  using fullest = gpu.zeroed(shader.structs.Fullest.size);
  const shared = { ...grid.topology.bind('grid'), params: { voxelCount }, counts, fullest };
  const overPoints = (entry: EntryOf<typeof shader>) =>
    eachChunk(cloud, grid.lattice, (chunk, resources, constants) =>
      // With large voxels, the threads queue for the same few counts.
      gpu.forEach(shader, entry, { count: chunk.records, steps: 4 }, { ...shared, ...resources }, constants),
    );
  overPoints('countPoints');
  gpu.forEach(shader, 'findMost', voxelCount, shared);
  const [points] = new Uint32Array(await gpu.read(fullest));
  if (points <= allowed) return { points, coincide: false };

  gpu.forEach(shader, 'findFirstFullest', voxelCount, shared);
  overPoints('comparePoints');
  const words = new Uint32Array(await gpu.read(fullest));
  const [ones, zeros] = [words.subarray(2, 8), words.subarray(8)];
  return { points, coincide: ones.every((bits, word) => (bits & zeros[word]) === 0) };
}
