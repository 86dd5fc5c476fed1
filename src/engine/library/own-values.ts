import '../../base/disposable';
import { pointVoxelMap } from '../../formats/points/voxel-map';
import type { Gpu } from '../../gpu/gpu';
import { type AttributeValues, withAttributes } from '../../ops/points/attributes';
import type { PointCloud } from '../../ops/points/cloud';
import type { Grid } from '../../tree/grid';
import { withoutTiles } from '../../tree/tiles/expand';
import { type ChannelOptions, type GivenChannel, withGiven } from './given-channel';

/** The cloud with attributes of your own, which make channels, filter points and go into files like any other. */
export async function addAttributes(
  _: Gpu,
  cloud: PointCloud,
  attributes: Readonly<Record<string, AttributeValues>>,
): Promise<PointCloud> {
  return withAttributes(cloud, attributes);
}

/** The grid with a channel of your own: one or several numbers for each voxel, in the order of `readVoxels`. */
export async function setChannel(
  gpu: Gpu,
  grid: Grid,
  name: string,
  values: GivenChannel['values'],
  options: ChannelOptions = {},
): Promise<Grid> {
  using voxels = await withoutTiles(gpu, grid);
  return await withGiven(gpu, voxels, { ...options, name, values }, voxels.voxelCount);
}

/** For each record of the cloud, the row of its voxel in `readVoxels` and in every channel, or -1 if it has none. */
export async function readPointVoxels(gpu: Gpu, grid: Grid, points: PointCloud): Promise<Int32Array> {
  using cloud = points.share();
  using bare = grid.with({ channels: [] });
  using voxels = await withoutTiles(gpu, bare);
  const rows = new Int32Array(cloud.records);
  let done = 0;
  for await (const piece of pointVoxelMap(gpu, { grid: voxels, cloud })) {
    rows.set(piece, done);
    done += piece.length;
  }
  return rows;
}
