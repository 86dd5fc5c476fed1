import type { Gpu } from '../../gpu/gpu';
import { type ChannelValues, readChannel as readValues, requireChannel } from '../../tree/channels/channel';
import { downloadLeaves } from '../../tree/download';
import type { Grid } from '../../tree/grid';
import { withoutTiles } from '../../tree/tiles/expand';

/** Interleaved i, j, k of the active voxels, in the order of their indices and of every channel. */
export async function readVoxels(gpu: Gpu, grid: Grid): Promise<Int32Array> {
  using shape = grid.with({ channels: [] });
  using whole = await withoutTiles(gpu, shape);
  const { topology } = whole;
  const { origins, masks } = await downloadLeaves(gpu, topology);
  const ijk = new Int32Array(topology.voxelCount * 3);
  let at = 0;
  masks.forEach((mask, word) => {
    const leaf = (word >>> 4) * 3;
    for (let rest = mask; rest !== 0; rest &= rest - 1) {
      const bit = (word & 15) * 32 + 31 - Math.clz32(rest & -rest);
      ijk[at++] = origins[leaf] + (bit >> 6);
      ijk[at++] = origins[leaf + 1] + ((bit >> 3) & 7);
      ijk[at++] = origins[leaf + 2] + (bit & 7);
    }
  });
  return ijk;
}

/** A value for each active voxel. A colour is one word, with red in its lowest byte. */
export async function readChannel(gpu: Gpu, grid: Grid, name: string): Promise<ChannelValues> {
  using alone = grid.with({ channels: [requireChannel(grid, name)] });
  using whole = await withoutTiles(gpu, alone);
  return await readValues(gpu, whole.channels[0]);
}
