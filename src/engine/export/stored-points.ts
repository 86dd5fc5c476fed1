import '../../base/disposable';
import { InputError } from '../../base/errors';
import { quote } from '../../base/naming';
import type { ExportedGrid } from '../../formats/exported';
import type { Gpu } from '../../gpu/gpu';
import type { PointSource } from '../../model/points';
import { difference } from '../../ops/difference/difference';
import { PointCloud } from '../../ops/points/cloud';
import { loadPoints } from '../../ops/points/load';
import { voxelize } from '../../ops/points/voxelize';
import type { Cancellable } from '../../tree/source';
import type { GridResult } from '../evaluate/evaluation';

/** What a new point grid is made of, where a file's point grids were opened as voxels. It goes to `owned`. */
export async function reloadedPoints(
  gpu: Gpu,
  { name, base, grid }: GridResult,
  sources: readonly PointSource[],
  { signal }: Cancellable,
  owned: DisposableStack,
): Promise<Pick<ExportedGrid, 'cloud' | 'grid'>> {
  if (grid.placement) throw new InputError(`${quote(name)} is turned, so no new point grid can be made of it.`);
  const clouds = [];
  for (const source of sources) clouds.push(owned.use(await loadPoints(gpu, source, { signal })));
  const cloud = owned.use(PointCloud.join(clouds));
  // A position that its file rounded may lie beside the voxel that listed it, and must not be lost for that.
  using occupied = await voxelize(gpu, cloud, { ...grid.lattice, pinned: true }, { signal });
  using removed = await difference(gpu, base, grid, { signal });
  return { cloud, grid: owned.use(await difference(gpu, occupied, removed, { signal })) };
}
