import '../../base/disposable';
import type { CloudPart, ExportedGrid } from '../../formats/exported';
import type { Gpu } from '../../gpu/gpu';
import { PointCloud } from '../../ops/points/cloud';
import { loadPoints } from '../../ops/points/load';
import { voxelize } from '../../ops/points/voxelize';
import { requireResident } from '../../ops/points/residency';
import { motionOf, type PointTrail } from '../../ops/trail/actions';
import { cloudLeft } from '../../ops/trail/left';
import { union } from '../../ops/union/union';
import type { Grid } from '../../tree/grid';
import { withoutTiles } from '../../tree/tiles/expand';
import { kept, type LayerWork } from '../../tree/tiles/work';

async function cloudOf(work: LayerWork, { points }: PointTrail): Promise<PointCloud> {
  if (points.cloud) return points.cloud;
  if (points.sharding.filter) return requireResident('A point grid');
  const clouds = [];
  for (const source of points.sources) clouds.push(await kept(work, loadPoints(work.gpu, source, work)));
  return work.owned.use(PointCloud.join(clouds));
}

/** What a new point grid is made of, where a file's point grids were opened as voxels. It goes to `owned`. */
export async function reloadedPoints(
  gpu: Gpu,
  grid: Grid,
  trails: readonly PointTrail[],
  { signal, owned }: Omit<LayerWork, 'gpu'>,
): Promise<Pick<ExportedGrid, 'cloud' | 'cloudParts' | 'grid'>> {
  const work = { gpu, signal, owned };
  const clouds: PointCloud[] = [];
  const cloudParts: CloudPart[] = [];
  for (const trail of trails) {
    const left = await kept(work, cloudLeft(gpu, await cloudOf(work, trail), trail.actions, grid, { signal }));
    clouds.push(left);
    for (const source of left.origins) {
      const own = left.chunks.filter(({ origin }) => origin?.source === source);
      const records = own.reduce((total, chunk) => total + chunk.records, 0);
      cloudParts.push({ source, records, motion: motionOf(trail) });
    }
  }
  const cloud = owned.use(PointCloud.join(clouds));
  // A position that was rounded or resampled may lie beside the grid's voxels, and must not be lost for that.
  using occupied = await voxelize(gpu, cloud, { ...grid.lattice, pinned: true }, { signal });
  using placed = occupied.with({ placement: grid.placement });
  using all = await union(gpu, [grid, placed], { signal });
  return { cloud, cloudParts, grid: await kept(work, withoutTiles(gpu, all, { signal })) };
}
