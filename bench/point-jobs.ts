import { indexImage, maskImage } from '../src/formats/nvdb/image/index-image';
import { pointGridImage } from '../src/formats/nvdb/point-grid/image';
import type { Gpu } from '../src/gpu/gpu';
import { createLattice } from '../src/model/lattice';
import { withPointChannels } from '../src/ops/point-channels/from-points';
import { binnedCloud } from '../src/ops/points/binned';
import type { PointCloud } from '../src/ops/points/cloud';
import { searchDensity } from '../src/ops/points/density';
import { nearestVoxels } from '../src/ops/points/nearest';
import { voxelize } from '../src/ops/points/voxelize';
import type { Grid } from '../src/tree/grid';
import { asIndexGrid, exactly, type Jobs, name, serialised } from './jobs';
import type { Outcome } from './measure';
import type { Counts } from './peer';

/** The builds that start from points on the GPU. */
export async function* pointJobs(gpu: Gpu, cloud: PointCloud, voxelSize: number, known: Counts): Jobs {
  const voxelsOf = (points: PointCloud, size = voxelSize) => voxelize(gpu, points, createLattice(size));
  const common = { inputBytes: cloud.records * 12, voxels: exactly(known.voxels), leaves: known.leaves };
  const finishing = (finish: (grid: Grid) => Promise<Outcome>) => ({
    ...common,
    async run() {
      using grid = await voxelsOf(cloud);
      return await finish(grid);
    },
  });

  yield ['index', { ...common, run: asIndexGrid(gpu, () => voxelsOf(cloud)) }];
  {
    using binned = await binnedCloud(gpu, cloud);
    const [run, prepare] = [voxelSize, voxelSize * 1.1].map((size) => asIndexGrid(gpu, () => voxelsOf(binned, size)));
    yield ['rebuild', { ...common, run, prepare }];
  }
  for (const encoding of ['world32', 'voxel8'] as const) {
    yield [`points-${encoding}`, finishing((grid) => serialised(pointGridImage(gpu, grid, cloud, { name, encoding })))];
  }
  yield ['mask', finishing((grid) => serialised(maskImage(gpu, grid, { name })))];
  yield [
    'index+count',
    finishing(async (grid) => {
      using counted = await withPointChannels(gpu, grid, cloud, ['count']);
      return await serialised(indexImage(gpu, counted, { name }));
    }),
  ];
  const { inputBytes } = common;
  const nearest = asIndexGrid(gpu, () => nearestVoxels(gpu, cloud, createLattice(voxelSize)));
  yield ['nearest', { inputBytes, voxels: [known.voxels, known.voxels * 27], run: nearest }];
  const searched = asIndexGrid(gpu, async () => (await searchDensity(gpu, cloud, { pointsPerVoxel: 32 })).grid);
  yield ['density:32', { inputBytes, voxels: [cloud.records / 33, cloud.records], run: searched }];
}
