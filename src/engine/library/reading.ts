import type { Gpu } from '../../gpu/gpu';
import { type ChannelValues, readChannel as readValues, requireChannel } from '../../tree/channels/channel';
import { downloadVoxels } from '../../tree/download';
import type { Grid } from '../../tree/grid';
import { withoutTiles } from '../../tree/tiles/expand';

/** Interleaved i, j, k of the active voxels, in the order of their indices and of every channel. */
export async function readVoxels(gpu: Gpu, grid: Grid): Promise<Int32Array> {
  using shape = grid.with({ channels: [] });
  using whole = await withoutTiles(gpu, shape);
  return await downloadVoxels(gpu, whole.topology);
}

/** A value for each active voxel. A colour is one word, with red in its lowest byte. */
export async function readChannel(gpu: Gpu, grid: Grid, name: string): Promise<ChannelValues> {
  using alone = grid.with({ channels: [requireChannel(grid, name)] });
  using whole = await withoutTiles(gpu, alone);
  return await readValues(gpu, whole.channels[0]);
}
